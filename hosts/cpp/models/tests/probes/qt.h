#include <QByteArray>
#include <QHash>
#include <QList>
#include <QMap>
#include <QSet>
#include <QString>
#include <QStringList>
#include <QVector>

#include "fixtures.h"

using List = QList<P>;
using Array = QVector<P>;
using Map = QMap<P, P>;
using Hash = QHash<P, P>;
using Set = QSet<P>;

// A buffer starts with the count of its shares.
const size_t Counts = sizeof(int);

template <class T> T& sequence() {
    P element = ptr();
    return handle(Counts, [=] { return T{element, element + 1, element + 2}; });
}

template <class T> T& map() {
    P key = ptr(), value = ptr();
    return handle(Counts, [=] { return T{{key, value}, {key + 1, value}}; });
}

template <> List& of() { return sequence<List>(); }
template <> Array& of() { return sequence<Array>(); }
template <> Set& of() { return sequence<Set>(); }
template <> Map& of() { return map<Map>(); }
template <> Hash& of() { return map<Hash>(); }
template <> QString& of() { return handle(Counts, [] { return QString(LONG_TEXT); }); }
template <> QByteArray& of() { return handle(Counts, [] { return QByteArray(LONG_TEXT); }); }
template <> QLatin1String& of() { return make<QLatin1String>(cchars()); }
template <> QStringView& of() { return make<QStringView>(of<QString>()); }

template <> QStringList& of() {
    QString& element = of<QString>();
    return handle(Counts, [&] { return QStringList(element); });
}

// A second share of the same buffer, so that a change must detach.
template <class T> T& copy_of(T& first) { return make<T>(first); }
