//! super_vectorize
