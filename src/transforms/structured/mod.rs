//! Transforms of linalg's structured ops: tiling, fusion, packing and their kin.
