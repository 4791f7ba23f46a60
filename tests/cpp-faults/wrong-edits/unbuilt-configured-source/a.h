struct A {
    std::string n;
    void set(std::string s) {
        n.clear();
        n += s;
    }
};
