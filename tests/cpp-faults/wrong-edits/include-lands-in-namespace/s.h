#pragma once
#include <string>
#include <vector>
#include <cstdio>
using S=std::string;
