//! An index that many machines share, in an S3 bucket and on OpenSearch.
//!
//! The bucket has all that a folder would. A writer makes each part in a scratch folder, uploads it,
//! and loads its terms into OpenSearch, which answers readers and holds nothing that cannot be
//! loaded again.

mod blocks;
mod bucket;
mod connection;
mod dictionary;
mod garbage;
mod network;
mod opensearch;
mod pages;
mod reader;
mod scratch;
mod workspace;

pub use connection::{cache_folder, is_address, use_opensearch};
pub use garbage::Run;
pub use network::prepare_tls;
pub use workspace::Cluster;
