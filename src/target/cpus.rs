//! The CPUs that `--cpu` can name.

use super::{Arch, Caches, Target};
use crate::diagnostic::{Error, Result};

struct Cpu {
    name: &'static str,
    arch: Arch,
    features: &'static [&'static [&'static str]],
    /// L1, L2 and L3, in KiB.
    caches: [u64; 3],
    fast_gather: bool,
}

const SSE2: &[&str] = &["sse2"];
const SSE4: &[&str] = &["sse2", "sse4.1", "sse4.2"];
const AVX2: &[&str] = &["sse2", "sse4.1", "sse4.2", "avx", "avx2", "fma", "f16c", "bmi2"];
const AVX512: &[&str] = &["avx512f", "avx512bw", "avx512dq", "avx512vl"];
const ICELAKE: &[&str] = &["avx512vnni", "avx512vbmi"];
const NEON: &[&str] = &["neon"];
const ARMV8_2: &[&str] = &["neon", "fullfp16", "dotprod"];
const MATRIX: &[&str] = &["bf16", "i8mm"];

macro_rules! cpus {
    ($($name:literal $arch:ident $features:expr, $caches:expr, $gather:literal;)*) => {
        const CPUS: &[Cpu] = &[$(Cpu {
            name: $name,
            arch: Arch::$arch,
            features: &$features,
            caches: $caches,
            fast_gather: $gather,
        }),*];
    };
}

// The first of each architecture is its default when cross-compiling. Gathers are slow on AMD's
// cores, and on Intel's before Alder Lake, whose microcode serializes them.
cpus! {
    "x86-64-v3" X86_64 [AVX2], [32, 256, 8192], false;
    "x86-64" X86_64 [SSE2], [32, 256, 8192], false;
    "x86-64-v2" X86_64 [SSE4], [32, 256, 8192], false;
    "x86-64-v4" X86_64 [AVX2, AVX512], [32, 1024, 32768], false;
    "nehalem" X86_64 [SSE4], [32, 256, 8192], false;
    "sandybridge" X86_64 [SSE4, &["avx"]], [32, 256, 8192], false;
    "ivybridge" X86_64 [SSE4, &["avx", "f16c"]], [32, 256, 8192], false;
    "haswell" X86_64 [AVX2], [32, 256, 8192], false;
    "broadwell" X86_64 [AVX2], [32, 256, 8192], false;
    "skylake" X86_64 [AVX2], [32, 256, 8192], false;
    "alderlake" X86_64 [AVX2, &["avxvnni"]], [48, 1280, 30720], true;
    "raptorlake" X86_64 [AVX2, &["avxvnni"]], [48, 2048, 36864], true;
    "meteorlake" X86_64 [AVX2, &["avxvnni"]], [48, 2048, 24576], true;
    "skylake-avx512" X86_64 [AVX2, AVX512], [32, 1024, 32768], false;
    "cascadelake" X86_64 [AVX2, AVX512, &["avx512vnni"]], [32, 1024, 32768], false;
    "cooperlake" X86_64 [AVX2, AVX512, &["avx512vnni", "avx512bf16"]], [32, 1024, 32768], false;
    "icelake-client" X86_64 [AVX2, AVX512, ICELAKE], [48, 512, 8192], false;
    "icelake-server" X86_64 [AVX2, AVX512, ICELAKE], [48, 1280, 49152], false;
    "tigerlake" X86_64 [AVX2, AVX512, ICELAKE], [48, 1280, 12288], false;
    "sapphirerapids" X86_64 [AVX2, AVX512, ICELAKE, &["avxvnni", "avx512bf16", "avx512fp16"]], [48, 2048, 65536], true;
    "emeraldrapids" X86_64 [AVX2, AVX512, ICELAKE, &["avxvnni", "avx512bf16", "avx512fp16"]], [48, 2048, 65536], true;
    "graniterapids" X86_64 [AVX2, AVX512, ICELAKE, &["avxvnni", "avx512bf16", "avx512fp16"]], [48, 2048, 65536], true;
    "znver1" X86_64 [AVX2], [32, 512, 8192], false;
    "znver2" X86_64 [AVX2], [32, 512, 16384], false;
    "znver3" X86_64 [AVX2], [32, 512, 32768], false;
    "znver4" X86_64 [AVX2, AVX512, ICELAKE, &["avx512bf16"]], [32, 1024, 32768], false;
    "znver5" X86_64 [AVX2, AVX512, ICELAKE, &["avxvnni", "avx512bf16"]], [48, 1024, 32768], false;
    "generic-sve" AArch64 [NEON, &["fullfp16", "sve"]], [64, 1024, 32768], true;
    "generic" AArch64 [NEON], [32, 512, 4096], false;
    "cortex-a53" AArch64 [NEON], [32, 512, 512], false;
    "cortex-a72" AArch64 [NEON], [32, 1024, 1024], false;
    "cortex-a76" AArch64 [ARMV8_2], [64, 512, 2048], false;
    "apple-m1" AArch64 [ARMV8_2], [128, 3072, 8192], false;
    "apple-m2" AArch64 [ARMV8_2, MATRIX], [128, 4096, 8192], false;
    "neoverse-n1" AArch64 [ARMV8_2], [64, 1024, 32768], false;
    "neoverse-v1" AArch64 [ARMV8_2, MATRIX, &["sve"]], [64, 1024, 32768], true;
    "neoverse-n2" AArch64 [ARMV8_2, MATRIX, &["sve", "sve2"]], [64, 1024, 32768], true;
    "neoverse-v2" AArch64 [ARMV8_2, MATRIX, &["sve", "sve2"]], [64, 2048, 36864], true;
    "a64fx" AArch64 [NEON, &["fullfp16", "sve"]], [64, 680, 8192], true;
}

impl Cpu {
    fn target(&self) -> Target {
        let [l1, l2, l3] = self.caches.map(|kib| kib << 10);
        Target {
            caches: Caches { l1, l2, l3 },
            fast_gather: self.fast_gather,
            ..Target::with_features(self.arch, self.name, self.features.concat())
        }
    }
}

pub(super) fn default_for(arch: Arch) -> Target {
    CPUS.iter().find(|cpu| cpu.arch == arch).expect("each architecture has CPUs").target()
}

/// The CPU called `name`, which decides the architecture unless `arch` does.
pub(super) fn named(name: &str, arch: Option<Arch>) -> Result<Target> {
    let candidates = || CPUS.iter().filter(move |cpu| arch.is_none_or(|arch| arch == cpu.arch));
    candidates().find(|cpu| cpu.name == name).map(Cpu::target).ok_or_else(|| {
        let names: Vec<_> = candidates().map(|cpu| cpu.name).collect();
        let of_arch = arch.map(|arch| format!(" for {}", arch.name())).unwrap_or_default();
        Error::new(format!("unknown CPU `{name}`{of_arch}"))
            .suggest(name, names.iter().copied())
            .help(format!("the CPUs are: {}", names.join(", ")))
    })
}
