struct I {
    virtual void f() {}
    std::string n = text();
    void run() {
        std::string c = n;
        f();
        show(c);
    }
};
