//! The clients and caches for one shared index, which a process makes once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use concord_model::{AtPath, Error, Result};
use etcetera::BaseStrategy;
use quick_cache::sync::Cache;
use rustc_hash::FxHashMap;

use super::bucket::Bucket;
use super::opensearch::OpenSearch;
use super::pages::Pages;
use crate::layout::MANIFEST;

/// The object that tells this index from any other that has had its address.
pub const IDENTITY: &str = "index.id";
/// How much of an index a machine keeps on its disk, unless `CONCORD_CACHE_MEGABYTES` says.
const CACHE_MEGABYTES: u64 = 4000;

static SERVER: OnceLock<String> = OnceLock::new();
static CONNECTIONS: LazyLock<Mutex<FxHashMap<PathBuf, Arc<Connection>>>> =
    LazyLock::new(Mutex::default);

/// Whether `index` is the address of a shared index, and not a folder.
pub fn is_address(index: &Path) -> bool {
    index.as_os_str().as_encoded_bytes().starts_with(b"s3://")
}

/// Names the OpenSearch of this process's shared indexes, in the place of `CONCORD_OPENSEARCH`.
pub fn use_opensearch(url: &str) {
    _ = SERVER.set(url.into());
}

/// Where Concord keeps what it can make or fetch again.
pub fn cache_folder() -> Result<PathBuf> {
    let none =
        |_| Error::BadOption("there is no home folder for the cache; set XDG_CACHE_HOME".into());
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let folder =
        named.map_or_else(|| etcetera::choose_base_strategy().map(|it| it.cache_dir()), Ok);
    Ok(folder.map_err(none)?.join("concord"))
}

/// The number in the variable `name`, or else the `usual` one.
pub fn setting(name: &str, usual: u64) -> Result<u64> {
    let bad = |_| Error::BadOption(format!("{name} must be a whole number"));
    std::env::var(name).map_or(Ok(usual), |value| value.parse().map_err(bad))
}

/// All that lasts from one state of the index to the next.
pub struct Connection {
    identity: Vec<u8>,
    pub bucket: Arc<Bucket>,
    pub search: Arc<OpenSearch>,
    pub pages: Pages,
    /// Of the objects that never change, by their keys.
    pub sizes: Cache<String, u64>,
    /// This machine's folder for the index.
    pub local: PathBuf,
}

impl Connection {
    /// To the index at `address`. Only one that `may_create` takes an empty prefix for an index.
    pub fn to(address: &Path, may_create: bool) -> Result<Arc<Self>> {
        let server = SERVER.get().cloned().or_else(|| std::env::var("CONCORD_OPENSEARCH").ok());
        let server = server.ok_or_else(|| {
            Error::BadOption("an index in S3 needs --opensearch URL, or CONCORD_OPENSEARCH".into())
        })?;
        let known = CONNECTIONS.lock().expect("no holder panics").get(address).cloned();
        let bucket = match &known {
            Some(known) => known.bucket.clone(),
            None => Arc::new(Bucket::new(address)?),
        };
        let identity = identity(&bucket, may_create)?;
        if let Some(known) = known.filter(|known| known.identity == identity) {
            return Ok(known);
        }
        // A copy of the objects under another prefix must not share the original's terms.
        let whole =
            [&identity, address.to_string_lossy().trim_end_matches('/').as_bytes()].concat();
        let name = format!("concord-{}", &blake3::hash(&whole).to_hex()[..16]);
        let local = cache_folder()?.join(&name);
        let room = setting("CONCORD_CACHE_MEGABYTES", CACHE_MEGABYTES)?.saturating_mul(1_000_000);
        let connection = Arc::new(Self {
            identity,
            search: Arc::new(OpenSearch::new(&server, &name, address)?),
            pages: Pages::new(bucket.clone(), local.join("pages"), room),
            sizes: Cache::new(100_000),
            bucket,
            local,
        });
        CONNECTIONS.lock().expect("no holder panics").insert(address.into(), connection.clone());
        Ok(connection)
    }
}

fn identity(bucket: &Bucket, may_create: bool) -> Result<Vec<u8>> {
    if let Some((identity, _)) = bucket.get(IDENTITY)? {
        return Ok(identity);
    }
    // This also fails if there is no such bucket.
    let objects = bucket.list("")?;
    let has_manifest = objects.iter().any(|object| object.name == MANIFEST);
    if has_manifest && !may_create {
        return Err("it is missing").damaged(&bucket.address.join(IDENTITY));
    } else if !may_create {
        return Err(Error::NoIndex(bucket.address.clone()));
    } else if has_manifest || objects.is_empty() {
        bucket.put_if(IDENTITY, None, format!("{:032x}\n", fastrand::u128(..)).as_bytes())?;
    }
    let identity = bucket.get(IDENTITY)?.map(|(identity, _)| identity);
    identity.ok_or_else(|| Error::NotAnIndex(bucket.address.clone()))
}
