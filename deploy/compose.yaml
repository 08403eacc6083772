# A store for published indexes, and a read-only MCP service over it. See docs/team.md.
# Both ports are plain HTTP on this machine's loopback: put a proxy with TLS before them.
name: ctxd

services:
  store:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    entrypoint: [weed]
    # Only the S3 port asks for keys, so the others stay inside the container.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.port=9333
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.port=8080
      - -volume.max=0
      - -filer.port=8888
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
      - -s3.config=/etc/keys.json
    configs:
      - { source: keys, target: /etc/keys.json }
    volumes: ["store:/data"]
    ports: ["127.0.0.1:8333:8333"]

  context:
    build: { context: .., dockerfile: deploy/Dockerfile }
    restart: unless-stopped
    init: true
    depends_on: [store]
    command: [ctx-mcp, --http, "0.0.0.0:7433", --fenced, --allow-host, "${CTXD_HOST:-localhost}"]
    environment:
      CTXD_HTTP_TOKEN: ${CTXD_HTTP_TOKEN:?set it to a long random word}
      AWS_ACCESS_KEY_ID: reader
      AWS_SECRET_ACCESS_KEY: ${READER_SECRET:?set it to a long random word}
    configs:
      - { source: settings, target: /var/lib/ctxd/config.toml }
    ports: ["127.0.0.1:7433:7433"]

configs:
  keys:
    content: |
      {"identities": [
        {"name": "publisher", "actions": ["Admin"],
         "credentials": [{"accessKey": "publisher", "secretKey": "${PUBLISHER_SECRET:?set it to a long random word}"}]},
        {"name": "reader", "actions": ["Read"],
         "credentials": [{"accessKey": "reader", "secretKey": "${READER_SECRET}"}]}
      ]}
  settings:
    content: |
      [team]
      store = "s3://ctxd"
      endpoint = "http://store:8333"

volumes:
  store:
