//! What the machine that this process runs on has.

use std::sync::LazyLock;

use super::{Arch, Target};

pub(super) const ARCH: Arch =
    if cfg!(target_arch = "aarch64") { Arch::AArch64 } else { Arch::X86_64 };

pub(super) static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let mut target = Target::with_features(ARCH, Target::NATIVE, features());
    let caches = &mut target.caches;
    for (level, bytes) in (0..8).map_while(cache).flatten() {
        match level {
            1 => caches.l1 = bytes,
            2 => caches.l2 = bytes,
            _ => caches.l3 = bytes,
        }
    }
    // AVX-VNNI marks the Intel cores whose gathers are not slowed by microcode.
    target.fast_gather = target.is_scalable() || is_intel() && target.has("avxvnni");
    target
});

/// The level and size of the kernel's cache number `index`, if there is one and it holds data.
fn cache(index: u32) -> Option<Option<(u32, u64)>> {
    let folder = format!("/sys/devices/system/cpu/cpu0/cache/index{index}");
    let read = |file: &str| std::fs::read_to_string(format!("{folder}/{file}")).ok();
    let level = read("level")?.trim().parse().ok()?;
    let kib: u64 = read("size")?.trim().strip_suffix('K')?.parse().ok()?;
    Some((read("type")?.trim() != "Instruction").then_some((level, kib << 10)))
}

#[cfg(target_arch = "x86_64")]
fn features() -> Vec<&'static str> {
    macro_rules! detected {
        ($($name:tt)*) => { [$(is_x86_feature_detected!($name).then_some($name)),*] };
    }
    let found = detected!(
        "sse2" "sse4.1" "sse4.2" "avx" "avx2" "fma" "f16c" "bmi2" "avxvnni" "avx512f" "avx512bw"
        "avx512dq" "avx512vl" "avx512vnni" "avx512vbmi" "avx512bf16" "avx512fp16"
    );
    found.into_iter().flatten().collect()
}

#[cfg(target_arch = "x86_64")]
fn is_intel() -> bool {
    raw_cpuid::CpuId::new().get_vendor_info().is_some_and(|info| info.as_str() == "GenuineIntel")
}

#[cfg(target_arch = "aarch64")]
fn features() -> Vec<&'static str> {
    macro_rules! detected {
        ($($name:tt)*) => { [$(std::arch::is_aarch64_feature_detected!($name).then_some($name)),*] };
    }
    let found = detected!("neon" "dotprod" "bf16" "i8mm" "sve" "sve2");
    let half = std::arch::is_aarch64_feature_detected!("fp16").then_some("fullfp16");
    found.into_iter().flatten().chain(half).collect()
}

#[cfg(target_arch = "aarch64")]
fn is_intel() -> bool {
    false
}
