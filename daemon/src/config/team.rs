//! The `[team]` table: the object store through which a team shares its indexes.

use serde::{Deserialize, Serialize};
use url::Url;

use super::values::within;
use super::{Endpoint, UserPath};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TeamConfig {
    /// Unset: nothing is published or fetched.
    pub store: Option<StoreUrl>,
    /// Of an S3 store that is not Amazon's. Unset: `AWS_ENDPOINT_URL`.
    pub endpoint: Option<Endpoint>,
    /// Unset: `AWS_REGION`.
    pub region: Option<String>,
    /// Holds `aws_access_key_id` and `aws_secret_access_key`. Unset: the variables of those names, in capitals.
    pub credentials_file: Option<UserPath>,
    /// Without keys, ask the cloud's metadata service for those of this machine.
    pub instance_credentials: bool,
    /// The most that fetched packs take on disk.
    #[serde(deserialize_with = "within::<1, 10_000_000, _, _>")]
    pub cache_mb: u64,
    /// How long a question waits for other repositories.
    #[serde(deserialize_with = "within::<1, 3600, _, _>")]
    pub wait_seconds: u64,
}

impl Default for TeamConfig {
    fn default() -> TeamConfig {
        let (store, endpoint, region, credentials_file) = Default::default();
        TeamConfig {
            store,
            endpoint,
            region,
            credentials_file,
            instance_credentials: false,
            cache_mb: 2048,
            wait_seconds: 8,
        }
    }
}

/// It holds no password, so it is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct StoreUrl(Url);

impl StoreUrl {
    pub fn url(&self) -> &Url {
        &self.0
    }
}

impl TryFrom<String> for StoreUrl {
    type Error = &'static str;

    fn try_from(written: String) -> Result<StoreUrl, &'static str> {
        let is_known = |url: &Url| match url.scheme() {
            "file" => written.starts_with("file://") && url.to_file_path().is_ok(),
            scheme => scheme == "s3" && url.has_host() && url.port().is_none(),
        };
        let url = Url::parse(&written).ok().filter(is_known).ok_or("expected s3://BUCKET/FOLDER or file:///FOLDER")?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            return Err("the address of a store takes no keys or options; use `credentials_file` and `endpoint`");
        }
        Ok(StoreUrl(url))
    }
}

impl From<StoreUrl> for String {
    fn from(store: StoreUrl) -> String {
        store.0.into()
    }
}
