const LIBRARY: &[(&str, &str)] = &[
    ("algorithms.toml", include_str!("../library/algorithms.toml")),
    ("c.toml", include_str!("../library/c.toml")),
    ("containers.toml", include_str!("../library/containers.toml")),
    ("files.toml", include_str!("../library/files.toml")),
    ("iterators.toml", include_str!("../library/iterators.toml")),
    ("numbers.toml", include_str!("../library/numbers.toml")),
    ("ranges.toml", include_str!("../library/ranges.toml")),
    ("streams.toml", include_str!("../library/streams.toml")),
    ("strings.toml", include_str!("../library/strings.toml")),
    ("threads.toml", include_str!("../library/threads.toml")),
    ("utilities.toml", include_str!("../library/utilities.toml")),
];
