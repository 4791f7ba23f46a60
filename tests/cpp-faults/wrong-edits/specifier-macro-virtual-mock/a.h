#ifdef ALT
#define MOCKABLE virtual
#else
#define MOCKABLE
#endif
struct Db {
    std::string n = text();
    MOCKABLE void sync() {}
    void run() {
        std::string c = n;
        sync();
        show(c);
    }
};
