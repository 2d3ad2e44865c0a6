//! Objects in memory, as a bucket keeps them: flat keys, and nothing to see until a write ends.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use concord_model::Result;
use itertools::Itertools;
use jiff::Timestamp;

use crate::objects::{NewObject, Object, Objects};

/// Each key's bytes, and when they last changed.
type Bucket = BTreeMap<String, (Vec<u8>, Timestamp)>;

/// Its clones share one bucket.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Bucket>>);

/// The rest of `key`, if it is at or under `above`.
fn below<'a>(above: &str, key: &'a str) -> Option<&'a str> {
    let rest = key.strip_prefix(above)?;
    if above.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

impl Objects for Memory {
    fn create(&self, key: &str) -> Result<Box<dyn NewObject>> {
        Ok(Box::new(Upload { to: self.clone(), key: key.into(), bytes: Vec::new() }))
    }

    fn open(&self, key: &str) -> Result<Option<Box<dyn Object>>> {
        Ok(self.0.lock().unwrap().get(key).map(|(bytes, _)| Box::new(bytes.clone()) as _))
    }

    fn list(&self, key: &str) -> Result<Vec<String>> {
        let bucket = self.0.lock().unwrap();
        let names = bucket.keys().filter_map(|other| below(key, other)?.split('/').next());
        Ok(names.filter(|name| !name.is_empty()).sorted().dedup().map(String::from).collect())
    }

    fn delete(&self, key: &str) -> Result<()> {
        self.0.lock().unwrap().retain(|other, _| below(key, other).is_none());
        Ok(())
    }

    fn replace(&self, key: &str, expected: Option<&[u8]>, bytes: &[u8]) -> Result<bool> {
        let mut bucket = self.0.lock().unwrap();
        let is_as_expected = bucket.get(key).map(|(bytes, _)| &bytes[..]) == expected;
        if is_as_expected {
            bucket.insert(key.into(), (bytes.into(), Timestamp::now()));
        }
        Ok(is_as_expected)
    }

    fn changed(&self, key: &str) -> Result<Option<Timestamp>> {
        let bucket = self.0.lock().unwrap();
        let within = bucket.iter().filter(|(other, _)| below(key, other).is_some());
        Ok(within.map(|(_, &(_, time))| time).max())
    }

    fn touch(&self, key: &str) -> Result<()> {
        let mut bucket = self.0.lock().unwrap();
        let within = bucket.iter_mut().filter(|(other, _)| below(key, other).is_some());
        within.for_each(|(_, (_, time))| *time = Timestamp::now());
        Ok(())
    }
}

struct Upload {
    to: Memory,
    key: String,
    bytes: Vec<u8>,
}

impl NewObject for Upload {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend(bytes);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.to.0.lock().unwrap().insert(self.key, (self.bytes, Timestamp::now()));
        Ok(())
    }
}
