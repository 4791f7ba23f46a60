struct I {
    std::string n = text();
    std::string get() const { return n; }
};
