//! The abstract machine that runs System M.
