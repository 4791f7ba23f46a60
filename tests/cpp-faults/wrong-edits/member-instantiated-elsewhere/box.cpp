#include "box.h"
std::string state(40, 'a');
template <class T> Box<T>::Box() { state[0]++; }
template <class T> Box<T>::Box(const Box&) { state[0]++; }
template struct Box<int>;
