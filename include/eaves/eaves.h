/* All of the simulation library, libeaves. Files are in <eaves/io.h>, pictures in <eaves/gpu.h>. */
#ifndef EAVES_EAVES_H
#define EAVES_EAVES_H

#include <eaves/ageing.h>
#include <eaves/base.h>
#include <eaves/fittings.h>
#include <eaves/land.h>
#include <eaves/scene.h>
#include <eaves/staging.h>
#include <eaves/weather.h>
#include <eaves/world.h>

#endif
