//! The monotonic clock. WebAssembly has none of its own, so there the host supplies one.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use host::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod host {
    use std::time::Duration;

    // SAFETY: the function takes nothing and returns a number, so it cannot break an invariant of Rust's.
    #[link(wasm_import_module = "bezzel")]
    unsafe extern "C" {
        /// Milliseconds since a fixed moment, as `performance.now()` gives them.
        safe fn now() -> f64;
    }

    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Instant(f64);

    impl Instant {
        pub fn now() -> Self {
            Self(now())
        }

        pub fn elapsed(&self) -> Duration {
            Duration::from_secs_f64((now() - self.0).max(0.0) / 1000.0)
        }
    }
}
