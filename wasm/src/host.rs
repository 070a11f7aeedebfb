//! The functions that `web/site/worker.js` supplies. Texts pass as UTF-8 in the module's memory.

mod imports {
    #[link(wasm_import_module = "bezzel")]
    unsafe extern "C" {
        pub fn receive(start: *mut u8, length: usize);
        pub fn send(start: *const u8, length: usize);
        pub fn report_panic(start: *const u8, length: usize);
    }
}

/// The next bytes of the request.
pub fn receive(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the host writes only the bytes of this vector.
    unsafe { imports::receive(bytes.as_mut_ptr(), length) };
    bytes
}

/// Gives the host one text, such as a line of the reply.
pub fn send(text: &str) {
    // SAFETY: the host only reads the bytes of this text, before the call returns.
    unsafe { imports::send(text.as_ptr(), text.len()) };
}

/// Tells the host why the trap that follows is not for want of memory.
pub fn report_panic(message: &str) {
    // SAFETY: the host only reads the bytes of this text, before the call returns.
    unsafe { imports::report_panic(message.as_ptr(), message.len()) };
}
