#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| concord_fuzz::tablegen(text));
