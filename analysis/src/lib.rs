//! Supply, demand and consumption over sysm flow graphs.
