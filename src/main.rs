/// Parsing allocates so much that the system's allocator took a fifth of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    use libmimalloc_sys::{mi_free, mi_malloc, mi_option_destroy_on_exit, mi_option_set, mi_realloc, mi_zalloc};

    unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut std::ffi::c_void {
        // SAFETY: any size may be asked for.
        unsafe { mi_zalloc(count.saturating_mul(size)) }
    }
    // SAFETY: these are one allocator's functions, and there is no parser or other thread yet.
    unsafe {
        tree_sitter::set_allocator(Some(tree_sitter::Allocator {
            malloc: mi_malloc,
            calloc,
            realloc: mi_realloc,
            free: mi_free,
        }))
    };
    // SAFETY: no other thread reads the options yet. At 2, the heap is not tidied up just before the process ends.
    unsafe { mi_option_set(mi_option_destroy_on_exit, 2) };
    // CI systems pass a variable that is not filled in as an empty one.
    for (name, value) in std::env::vars_os() {
        if value.is_empty() && name.as_encoded_bytes().starts_with(b"DOCMEND_") {
            // SAFETY: there is no other thread yet.
            unsafe { std::env::remove_var(name) };
        }
    }
    docmend::cli::main()
}
