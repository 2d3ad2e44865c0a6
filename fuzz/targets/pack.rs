#![no_main]

libfuzzer_sys::fuzz_target!(|edits: &[u8]| concord_fuzz::pack(edits));
