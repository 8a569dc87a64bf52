//! Starts LLVM, the first time that it is needed.

use std::ffi::CStr;
use std::sync::Once;

use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;
use inkwell::targets::{InitializationConfig, Target};

type Constructor = Option<unsafe extern "C" fn()>;

/// Makes the section exist. Where LLVM is linked statically, `build.rs` moves its constructors here.
#[used]
#[unsafe(link_section = "__libc_llvm_constructors")]
static mut NO_CONSTRUCTOR: Constructor = None;

// The linker marks the ends of each section whose name could be a C name.
unsafe extern "C" {
    #[link_name = "__start___libc_llvm_constructors"]
    static FIRST: Constructor;
    #[link_name = "__stop___libc_llvm_constructors"]
    static END: Constructor;
}

/// Must come before any other use of LLVM.
pub fn start() {
    static START: Once = Once::new();
    START.call_once(|| {
        // Without a use, the linker may leave out the object that holds the section.
        std::hint::black_box(&raw const NO_CONSTRUCTOR);
        let mut next = &raw const FIRST;
        let has_any = next.wrapping_add(1) < &raw const END;
        assert!(
            has_any || option_env!("LANECRAFT_LATE_CONSTRUCTORS").is_none(),
            "the linker has dropped LLVM's constructors"
        );
        while next < &raw const END {
            // SAFETY: the section holds only constructors, none of which has run yet.
            unsafe {
                next.read_volatile().inspect(|construct| construct());
                next = next.wrapping_add(1);
            }
        }
        Target::initialize_x86(&InitializationConfig::default());
        Target::initialize_aarch64(&InitializationConfig::default());
        super::machine::catch_fatal_errors();
        set_options();
    });
}

/// Line tables describe no variables, yet LLVM would track every register for them, in a tenth of
/// its time. Only a global option selects its other method, which then has no work.
fn set_options() {
    let arguments = [c"lanecraft", c"-experimental-debug-variable-locations=false"];
    let arguments = arguments.map(CStr::as_ptr);
    // SAFETY: the arguments are static C strings, and their count is right.
    unsafe {
        LLVMParseCommandLineOptions(arguments.len() as i32, arguments.as_ptr(), c"".as_ptr())
    };
}
