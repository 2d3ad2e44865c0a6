//! Values and bytes as zstd frames, each with a checksum.

use std::cell::RefCell;
use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::bulk::Compressor;
use zstd::zstd_safe::{
    CCtx, CParameter, DCtx, ErrorCode, MAGIC_DICTIONARY, compress_bound, get_error_name,
    get_frame_content_size,
};

/// Higher levels take much longer, and save little of LLVM.
const COMPRESSION_LEVEL: i32 = 5;
/// Past this many bytes, the usual search loses sight of what a frame is compressed after.
const NEAR_BYTES: usize = 1 << 20;
/// The most that zstd reads by default is 2 to this power.
const MOST_WINDOW_LOG: u32 = 27;
/// A block of zstd gives at most 128 KiB and takes at least four bytes.
const MOST_GROWTH: u64 = 32 << 10;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<DCtx<'static>> = RefCell::default();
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
    decompress_after(&[], frame)
}

/// `bytes` as one frame, which refers to what it has in common with the bytes `before`.
/// Those must pass [`can_precede`], as all text does.
pub fn compress_after(before: &[u8], bytes: &[u8]) -> io::Result<Vec<u8>> {
    let (mut context, reach) = (CCtx::create(), before.len() + bytes.len());
    let mut set = |parameter| context.set_parameter(parameter).map_err(failure);
    set(CParameter::CompressionLevel(COMPRESSION_LEVEL))?;
    set(CParameter::ChecksumFlag(true))?;
    if reach > NEAR_BYTES {
        set(CParameter::EnableLongDistanceMatching(true))?;
        set(CParameter::WindowLog(MOST_WINDOW_LOG.min(reach.ilog2() + 1)))?;
    }
    context.ref_prefix(before).map_err(failure)?;
    let mut frame = Vec::with_capacity(compress_bound(bytes.len()));
    context.compress2(&mut frame, bytes).map_err(failure)?;
    Ok(frame)
}

/// The bytes that [`compress_after`] put in `frame`. Fails if its checksum is wrong.
pub fn decompress_after(before: &[u8], frame: &[u8]) -> io::Result<Vec<u8>> {
    let size = content_size(frame).ok_or_else(|| io::Error::other("a frame's size is wrong"))?;
    let mut bytes = Vec::with_capacity(size);
    DECOMPRESSOR
        .with_borrow_mut(|context| context.decompress_using_dict(&mut bytes, frame, before))
        .map_err(failure)?;
    Ok(bytes)
}

/// Whether a frame may be compressed after `bytes`. zstd would take some for a trained dictionary.
pub fn can_precede(bytes: &[u8]) -> bool {
    !bytes.starts_with(&MAGIC_DICTIONARY.to_le_bytes())
}

fn failure(code: ErrorCode) -> io::Error {
    io::Error::other(get_error_name(code))
}

/// How many bytes a frame says that it holds, if that can be true.
pub fn content_size(frame: &[u8]) -> Option<usize> {
    let most = u64::from(u32::MAX).min(frame.len() as u64 * MOST_GROWTH);
    get_frame_content_size(frame).ok()?.filter(|&size| size <= most)?.try_into().ok()
}

/// `value` as one frame.
pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    compress(&to_bytes(value)?)
}

/// The value that [`encode`] put in `frame`.
pub fn decode<T: DeserializeOwned>(frame: &[u8]) -> io::Result<T> {
    from_bytes(&decompress(frame)?)
}

/// `value`, uncompressed.
pub fn to_bytes(value: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(io::Error::other)
}

/// The value that [`to_bytes`] put in `bytes`.
pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(io::Error::other)
}
