#include <Eigen/Core>
#include <sstream>
#include <utility>

#include "fixtures.h"

using M = Eigen::MatrixXd;
using V = Eigen::VectorXd;
using A = Eigen::ArrayXd;
using Output = std::ostringstream;

template <> M& of() { return make<M>(M::Constant(3, 3, 2)); }
template <> V& of() { return make<V>(V::Constant(3, 2)); }
template <> A& of() { return make<A>(A::Constant(3, 2)); }

// An entry is under the base class that declares its method.
template <class T> Eigen::EigenBase<T>& any(Eigen::EigenBase<T>& value) { return value; }
template <class T> Eigen::DenseBase<T>& dense(Eigen::DenseBase<T>& value) { return value; }
template <class T> Eigen::MatrixBase<T>& matrix(Eigen::MatrixBase<T>& value) { return value; }
template <class T> Eigen::ArrayBase<T>& array(Eigen::ArrayBase<T>& value) { return value; }
template <class T> Eigen::PlainObjectBase<T>& plain(Eigen::PlainObjectBase<T>& value) { return value; }
template <class T> Eigen::DenseCoeffsBase<T, 1>& cells(Eigen::DenseCoeffsBase<T, 1>& value) { return value; }
template <class T> Eigen::MapBase<T, 0>& mapped(Eigen::MapBase<T, 0>& value) { return value; }

auto& column() { return make<M::ColXpr>(of<M>().col(0)); }
auto sum() { return of<V>() + of<V>(); }
