//! The machine that code is made for. Needs no LLVM, so that scripts can size themselves anywhere.

mod cpus;
mod host;

use crate::diagnostic::{Error, Result};

/// The largest `vscale`: SVE registers have at most 2048 bits.
pub const MAX_VSCALE: u32 = 16;
/// The size of a cache line, on every supported CPU.
pub const CACHE_LINE_BYTES: i64 = 64;

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    X86_64,
    AArch64,
}

impl Arch {
    /// The first part of a triple.
    pub fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::AArch64 => "aarch64",
        }
    }

    fn of_triple(triple: &str) -> Result<Self> {
        let mut parts = triple.split('-');
        let arch = match parts.next() {
            Some("x86_64" | "amd64") => Some(Self::X86_64),
            Some("aarch64" | "arm64") => Some(Self::AArch64),
            _ => None,
        };
        let is_linux = parts.all(|part| ["unknown", "pc", "linux", "gnu"].contains(&part));
        arch.filter(|_| is_linux).ok_or_else(|| {
            Error::new(format!("unknown target `{triple}`"))
                .help("the targets are `x86_64-linux-gnu` and `aarch64-linux-gnu`")
        })
    }
}

/// Data cache sizes in bytes: `l1` and `l2` for one core, `l3` shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caches {
    pub l1: u64,
    pub l2: u64,
    pub l3: u64,
}

/// A CPU, and the choices that go with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub arch: Arch,
    /// A name that `--cpu` takes; [`Target::NATIVE`] for the host.
    pub cpu: &'static str,
    /// The vector-related features, by LLVM's names: `avx2`, `avx512vnni`, `sve`.
    pub features: Vec<&'static str>,
    /// The width of a vector register; for SVE, the width at `vscale` 1.
    pub vector_bits: u32,
    /// The number of vector registers.
    pub registers: u32,
    pub caches: Caches,
    pub cores: usize,
    /// What scalable sizes are multiplied by, unless the CPU [is scalable](Self::is_scalable).
    pub vscale: u32,
    /// The threads of a parallel loop. `None` leaves it to `OMP_NUM_THREADS`, or uses all cores.
    pub threads: Option<u32>,
    /// Whether a gather instruction beats loading each lane by itself.
    pub fast_gather: bool,
    /// The independent sums that keep the multipliers busy: their number times their latency.
    pub accumulators: u32,
    /// How far ahead to prefetch: about what memory delivers to one core in its latency.
    pub prefetch_bytes: u64,
}

impl Target {
    /// The name of the host's CPU.
    pub const NATIVE: &str = "native";
    /// The most [`threads`](Self::threads). OpenMP ends the process if it cannot start them all.
    pub const MAX_THREADS: u32 = 1024;

    /// The machine that this process runs on.
    pub fn host() -> Self {
        host::TARGET.clone()
    }

    /// The target that `--target`, `--cpu` and `--vscale` name. What is left out is the host's.
    pub fn new(triple: Option<&str>, cpu: Option<&str>, vscale: Option<u32>) -> Result<Self> {
        let arch = triple.map(Arch::of_triple).transpose()?;
        let is_foreign = arch.is_some_and(|arch| arch != host::ARCH);
        let mut target = match (cpu, arch) {
            (None, Some(arch)) if is_foreign => cpus::default_for(arch),
            (Some(Self::NATIVE), _) if is_foreign => {
                return Err(Error::new("the `native` CPU is not of the target's architecture"));
            }
            (None | Some(Self::NATIVE), _) => Self::host(),
            (Some(name), _) => cpus::named(name, arch)?,
        };
        target.vscale = vscale.unwrap_or(1);
        target.require_valid().map(|()| target)
    }

    /// Refuses fields that a host has set to what no machine has.
    pub fn require_valid(&self) -> Result<()> {
        let Self { vscale, vector_bits, registers, threads, .. } = *self;
        let message = match threads {
            _ if !(1..=MAX_VSCALE).contains(&vscale) => {
                format!("vscale must be from 1 to {MAX_VSCALE}, not {vscale}")
            }
            Some(threads) if !(1..=Self::MAX_THREADS).contains(&threads) => {
                format!("threads must be from 1 to {}, not {threads}", Self::MAX_THREADS)
            }
            _ if ![128, 256, 512].contains(&vector_bits) || registers == 0 => {
                format!("no CPU has {registers} vector registers of {vector_bits} bits")
            }
            _ => return self.model().map(drop),
        };
        Err(Error::new(message))
    }

    /// The target that its `cpu` names.
    fn model(&self) -> Result<Self> {
        if self.cpu == Self::NATIVE {
            Ok(Self::host())
        } else {
            cpus::named(self.cpu, Some(self.arch))
        }
    }

    fn with_features(arch: Arch, cpu: &'static str, features: Vec<&'static str>) -> Self {
        let (vector_bits, registers) = match arch {
            Arch::X86_64 if features.contains(&"avx512f") => (512, 32),
            Arch::X86_64 if features.contains(&"avx") => (256, 16),
            Arch::X86_64 => (128, 16),
            Arch::AArch64 => (128, 32),
        };
        Self {
            arch,
            cpu,
            features,
            vector_bits,
            registers,
            caches: Caches { l1: 32 << 10, l2: 256 << 10, l3: 8 << 20 },
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            vscale: 1,
            threads: None,
            fast_gather: false,
            accumulators: match cpu {
                "apple-m1" | "apple-m2" | "neoverse-v1" | "neoverse-v2" | "a64fx" => 16,
                _ => 8,
            },
            prefetch_bytes: 4096,
        }
    }

    /// The full LLVM triple.
    pub fn triple(&self) -> String {
        format!("{}-unknown-linux-gnu", self.arch.name())
    }

    /// Whether `feature` is among [`features`](Self::features).
    pub fn has(&self, feature: &str) -> bool {
        self.features.contains(&feature)
    }

    /// Whether scalable vectors stay scalable in machine code.
    pub fn is_scalable(&self) -> bool {
        self.has("sve")
    }

    /// Whether a non-temporal store saves reading its cache line. Arm's cores find that out by themselves.
    pub fn gains_by_nontemporal_stores(&self) -> bool {
        self.arch == Arch::X86_64
    }

    /// Whether it moves lanes by a distance that is known only at run time.
    pub fn has_variable_shuffle(&self) -> bool {
        match self.vector_bits {
            256 => self.has("avx2"),
            bits => bits == 512 && self.has("avx512f"),
        }
    }

    /// Whether the target has the host's instruction set.
    pub fn is_host_arch(&self) -> bool {
        self.arch == host::ARCH
    }

    /// Refuses unless the host can run code made for this target.
    pub fn require_runnable(&self) -> Result<()> {
        // LLVM uses all that the CPU has, whatever `features` leaves out.
        let model = self.model()?;
        let missing =
            self.features.iter().chain(&model.features).find(|feature| !host::TARGET.has(feature));
        let reason = match missing {
            _ if !self.is_host_arch() => format!("it is not {}", self.arch.name()),
            Some(feature) => format!("it lacks `{feature}`"),
            None => return Ok(()),
        };
        Err(Error::new(format!("this machine cannot run code for `{}`: {reason}", self.cpu))
            .help("use `--engine interpreter`, or `--emit so` to build for another machine"))
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::host()
    }
}
