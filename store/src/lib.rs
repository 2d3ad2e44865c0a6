//! Internal to Concord: the index as it is stored.
//!
//! Every object in it is written once and never changed, but for the manifest, which names the
//! others. Replacing the manifest is the only commit point. Bytes are reached through the interface
//! in `objects`, and the search engine through the one in `terms`. A folder has its own of each, and
//! `cluster` has those of an index that many machines share.

mod blob;
mod blobs;
mod catalog;
mod cluster;
mod codec;
mod compaction;
mod copies;
mod copy;
mod damage;
mod delta;
mod differences;
mod draft;
mod facts;
mod families;
#[cfg(test)]
mod faults;
mod layout;
mod lock;
mod manifest;
mod namesakes;
mod objects;
mod pack;
mod rebase;
mod record;
mod records;
mod salvage;
mod snapshot;
mod storage;
mod terms;
mod transaction;
mod tree;
mod verify;
mod version_reader;
mod writer;

pub use blob::{Blob, Block, PackedBlock};
pub use blobs::Blobs;
pub use catalog::{Catalog, Entry, UnitRecord};
pub use cluster::{cache_folder, is_address, prepare_tls, use_opensearch};
pub use codec::{decode, encode};
pub use copy::copy;
pub use draft::Draft;
pub use facts::{BlobFacts, BlobKey, Marks};
pub use families::{Standing, is_prerelease};
pub use lock::Lock;
pub use record::Content;
pub use records::AnalysisRecord;
pub use records::imported::{Imported, ImportedName, ImportedTarget};
pub use salvage::{PartsToCheck, Salvage};
pub use snapshot::Snapshot;
pub use terms::{Fragment, Placement, Postings, SymbolTerm, Terms, Word, WordQuery};
pub use transaction::{Transaction, Update, Written};
pub use tree::{File, ListEntry, Tree};
pub use verify::{Verdict, verify};
pub use version_reader::{SharedBlock, VersionReader};
pub use writer::BlobWriter;
