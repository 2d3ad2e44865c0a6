//! Values and bytes as zstd frames, each with a checksum.

use std::cell::RefCell;
use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, get_frame_content_size};

/// Higher levels take much longer, and save little of LLVM.
const COMPRESSION_LEVEL: i32 = 5;
/// A block of zstd gives at most 128 KiB and takes at least four bytes.
const MOST_GROWTH: u64 = 32 << 10;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// `bytes` as one frame.
pub fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_parameter(CParameter::CompressionLevel(COMPRESSION_LEVEL))?;
        compressor.include_checksum(true)?;
        compressor.compress(bytes)
    })
}

/// The bytes in `frame`. Fails if its checksum is wrong.
pub fn decompress(frame: &[u8]) -> io::Result<Vec<u8>> {
    let size = content_size(frame).ok_or_else(|| io::Error::other("a frame's size is wrong"))?;
    DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(frame, size))
}

/// How many bytes a frame says that it holds, if that can be true.
pub fn content_size(frame: &[u8]) -> Option<usize> {
    let most = u64::from(u32::MAX).min(frame.len() as u64 * MOST_GROWTH);
    get_frame_content_size(frame).ok()?.filter(|&size| size <= most)?.try_into().ok()
}

/// `value` as one frame.
pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    compress(&postcard::to_stdvec(value).map_err(io::Error::other)?)
}

/// The value that [`encode`] put in `frame`.
pub fn decode<T: DeserializeOwned>(frame: &[u8]) -> io::Result<T> {
    postcard::from_bytes(&decompress(frame)?).map_err(io::Error::other)
}
