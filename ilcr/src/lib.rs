//! Chooses the copies of a sysm flow graph that can be moves.
