#include <text.h>

void measured() { lib::Text modelled; modelled.size(); lib::take(modelled); }
char pointed() { lib::Text viewed; const char* first = viewed.data(); lib::take(viewed); return *first; }
void remembered() { lib::Text watched; lib::watch(watched); lib::take(watched); }
void shown() { lib::Text trusted; lib::unmodelled(trusted); lib::take(trusted); }
#ifdef FLAGGED
void optional() { lib::Text flagged; lib::take(flagged); }
#endif
