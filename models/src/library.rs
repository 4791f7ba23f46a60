const LIBRARY: &[(&str, &str)] = &[("containers.toml", include_str!("../library/containers.toml"))];
