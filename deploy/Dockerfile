# Build from the top of the repository: docker build -f deploy/Dockerfile -t ctxd .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# pip fetches the runtime of the embedding model, and a CI job needs git to check out.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git python3-pip \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home ctxd \
    && install -d -o ctxd -m 700 /var/lib/ctxd
COPY --from=build /src/target/release/ctx /src/target/release/ctxd /src/target/release/ctx-mcp /usr/local/bin/
USER ctxd
ENV CTXD_HOME=/var/lib/ctxd
EXPOSE 7433
CMD ["ctx-mcp", "--http", "0.0.0.0:7433", "--fenced"]
