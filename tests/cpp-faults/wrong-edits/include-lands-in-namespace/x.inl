inline void f(S s){std::vector<S> v; v.push_back(s);}
