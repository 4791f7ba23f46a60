using Key = std::string;
