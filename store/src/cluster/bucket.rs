//! The objects under one prefix of an S3 bucket.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use concord_model::{AtPath, Error, Result};
use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey};
use object_store::{
    ClientConfigKey, ObjectMeta, ObjectStore, ObjectStoreExt, PutMode, RetryConfig, UpdateVersion,
    WriteMultipart,
};

use super::network::{causes, prepare_tls, unavailable, wait};

/// Large objects go up and come down in pieces of this size, this many at once.
const PIECE_BYTES: usize = 8 << 20;
const PIECES: usize = 4;
/// How many small requests are under way at once.
const REQUESTS: usize = 64;
/// How long one request may take, unless `AWS_TIMEOUT` says.
const TIMEOUT: Duration = Duration::from_secs(15);

/// A client for one index.
pub struct Bucket {
    /// As `s3://BUCKET/PREFIX`.
    pub address: PathBuf,
    store: AmazonS3,
    prefix: object_store::path::Path,
}

/// An object, as a listing gives it.
pub struct Listed {
    /// Below the key that was listed.
    pub name: String,
    pub changed: Timestamp,
}

impl Bucket {
    /// The usual `AWS_*` variables say where the bucket is, and who asks.
    pub fn new(address: &Path) -> Result<Self> {
        let bad =
            |cause: String| Error::BadOption(format!("cannot use {}: {cause}", address.display()));
        let text = address.to_string_lossy();
        let rest = text.trim_start_matches("s3://");
        let (name, prefix) = rest.split_once('/').unwrap_or((rest, ""));
        if name.is_empty() || name.contains(['@', ':']) {
            let form =
                "an index in S3 is named as s3://BUCKET/PREFIX, and its keys go in AWS_* variables";
            return Err(Error::BadOption(form.into()));
        }
        prepare_tls();
        let retries = RetryConfig { max_retries: 4, retry_timeout: TIMEOUT, ..Default::default() };
        let mut builder = AmazonS3Builder::from_env().with_bucket_name(name).with_retry(retries);
        if std::env::var_os("AWS_TIMEOUT").is_none() {
            let key = AmazonS3ConfigKey::Client(ClientConfigKey::Timeout);
            builder = builder.with_config(key, format!("{}s", TIMEOUT.as_secs()));
        }
        Ok(Self {
            address: address.into(),
            store: builder.build().map_err(|error| bad(without_secrets(&causes(&error))))?,
            prefix: object_store::path::Path::parse(prefix)
                .map_err(|error| bad(error.to_string()))?,
        })
    }

    fn path(&self, key: &str) -> object_store::path::Path {
        self.prefix.parts().chain(key.split('/').map(Into::into)).collect()
    }

    fn failure(&self, error: object_store::Error) -> Error {
        use object_store::Error::{PermissionDenied, Unauthenticated};
        let cause = without_secrets(&causes(&error));
        match error {
            PermissionDenied { .. } | Unauthenticated { .. } => {
                unavailable(&self.address, "S3 refuses the keys in the AWS_* variables", &cause)
            }
            _ => unavailable(&self.address, "S3 failed", &cause),
        }
    }

    fn if_present<T>(&self, outcome: object_store::Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            outcome => outcome.map(Some).map_err(|error| self.failure(error)),
        }
    }

    /// The size of an object, and when it was written.
    pub fn head(&self, key: &str) -> Result<Option<(u64, Timestamp)>> {
        let meta = self.if_present(wait(self.store.head(&self.path(key))))?;
        Ok(meta.map(|meta| (meta.size, time_of(&meta))))
    }

    /// All of a small object, with its tag.
    pub fn get(&self, key: &str) -> Result<Option<(Vec<u8>, Option<String>)>> {
        self.if_present(wait(async {
            let reply = self.store.get(&self.path(key)).await?;
            let tag = reply.meta.e_tag.clone();
            Ok((reply.bytes().await?.into(), tag))
        }))
    }

    /// Some ranges of objects, all asked for at once. A range may pass the end of its object.
    pub fn get_ranges(&self, ranges: &[(&str, Range<u64>)]) -> Result<Vec<Vec<u8>>> {
        let get = |(key, range): &(&str, Range<u64>)| {
            let (path, range) = (self.path(key), range.clone());
            async move { self.store.get_range(&path, range).await.map(Vec::from) }
        };
        let all = wait(stream::iter(ranges).map(get).buffered(REQUESTS).try_collect());
        self.if_present(all)?.ok_or("one of its parts is missing").damaged(&self.address)
    }

    /// Hands all of an object to `take`, in order. False if there is none.
    pub fn download(&self, key: &str, take: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<bool> {
        let Some((size, _)) = self.head(key)? else { return Ok(false) };
        let piece = |start: u64| (key, start..size.min(start + PIECE_BYTES as u64));
        for pieces in Vec::from_iter((0..size).step_by(PIECE_BYTES).map(piece)).chunks(PIECES) {
            self.get_ranges(pieces)?.iter().try_for_each(|bytes| take(bytes))?;
        }
        Ok(true)
    }

    /// Writes a small object, whatever is there.
    pub fn put(&self, key: &str, bytes: Vec<u8>) -> Result<()> {
        wait(self.store.put(&self.path(key), bytes.into())).map(drop).map_err(|it| self.failure(it))
    }

    /// Writes a small object if the one there has `tag`, or with no tag if there is none.
    pub fn put_if(&self, key: &str, tag: Option<String>, bytes: &[u8]) -> Result<bool> {
        use object_store::Error::{AlreadyExists, Precondition};
        let update = |tag| PutMode::Update(UpdateVersion { e_tag: Some(tag), version: None });
        let mode = tag.map_or(PutMode::Create, update);
        match wait(self.store.put_opts(&self.path(key), bytes.to_vec().into(), mode.into())) {
            Ok(_) => Ok(true),
            Err(AlreadyExists { .. } | Precondition { .. }) => Ok(false),
            Err(error) => Err(self.failure(error)),
        }
    }

    /// Writes `bytes` if `key` still holds what is `expected`, and says whether it did.
    pub fn replace(&self, key: &str, expected: Option<&[u8]>, bytes: &[u8]) -> Result<bool> {
        let (found, tag) = self.get(key)?.unzip();
        if found.as_deref() != expected {
            return Ok(false);
        }
        // If the answer to a write is lost, the client sends it again, and is then refused.
        let is_own = || Ok(self.get(key)?.is_some_and(|(found, _)| found == bytes));
        if self.put_if(key, tag.map(Option::unwrap_or_default), bytes)? {
            Ok(true)
        } else {
            is_own()
        }
    }

    /// Writes the local `file` as an object.
    pub fn upload(&self, key: &str, file: &Path) -> Result<()> {
        let mut source = File::open(file).at(file)?;
        let mut next_piece = || {
            let mut piece = Vec::new();
            source.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut piece).at(file).map(|_| piece)
        };
        let mut piece = next_piece()?;
        if piece.len() < PIECE_BYTES {
            return self.put(key, piece);
        }
        let failure = |error| self.failure(error);
        wait(async {
            let upload = self.store.put_multipart(&self.path(key)).await.map_err(failure)?;
            let mut upload = WriteMultipart::new_with_chunk_size(upload, PIECE_BYTES);
            while !piece.is_empty() {
                upload.wait_for_capacity(PIECES).await.map_err(failure)?;
                upload.put(piece.into());
                piece = next_piece()?;
            }
            upload.finish().await.map(drop).map_err(failure)
        })
    }

    /// The objects under `key`, at any depth.
    pub fn list(&self, key: &str) -> Result<Vec<Listed>> {
        let path = if key.is_empty() { self.prefix.clone() } else { self.path(key) };
        let all: Vec<_> =
            wait(self.store.list(Some(&path)).try_collect()).map_err(|it| self.failure(it))?;
        let listed = |meta: ObjectMeta| {
            let name = meta.location.as_ref().strip_prefix(path.as_ref())?.trim_start_matches('/');
            Some(Listed { name: name.into(), changed: time_of(&meta) })
        };
        Ok(all.into_iter().filter_map(listed).collect())
    }

    /// Deletes whatever is at or under `key`.
    pub fn delete(&self, key: &str) -> Result<()> {
        let under = self.list(key)?.into_iter().map(|listed| format!("{key}/{}", listed.name));
        for key in under.chain([key.into()]) {
            self.if_present(wait(self.store.delete(&self.path(&key))))?;
        }
        Ok(())
    }
}

/// A listing may give fractions of a second where a single object's answer does not.
fn time_of(meta: &ObjectMeta) -> Timestamp {
    Timestamp::from_second(meta.last_modified.timestamp()).unwrap_or_default()
}

/// S3 explains a refusal in XML that may quote the request, with its token. Only the code is kept.
/// An address may have a password in it.
fn without_secrets(message: &str) -> String {
    let code = message.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next());
    let plain = message.split('<').next().unwrap_or_default();
    let word = |word: &str| match word.split_once("://").zip(word.rsplit_once('@')) {
        Some(((scheme, _), (_, place))) => format!("{scheme}://{place}"),
        None => word.into(),
    };
    plain.split(' ').map(word).collect::<Vec<_>>().join(" ") + code.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_error_keeps_its_code_and_loses_what_it_quotes() {
        let error = "GET http://me:pw@s3/b: 403: <Error><Code>BadSignature</Code><Token>abc</Token></Error>";
        assert_eq!(super::without_secrets(error), "GET http://s3/b: 403: BadSignature");
    }
}
