/* Ages a twin of the world in the background: roughly, and then just as 'eaves render' would. */
#ifndef VIEWER_AGER_H
#define VIEWER_AGER_H

#include "stage.h"
#include "worker.h"

typedef struct ager {
    worker hand;
    stage *scene; /* Of the task. */
    double years;
    bool is_rough, is_abandoned;
} ager;

/* Hands over what is finished, and starts what *years needs. After a failure it puts *years back.
 * The painter must be idle. True if the world has changed. */
bool tend_ager(ager *old, stage *scene, double *years);

/* Before its scene is destroyed. True once it has let go. */
bool recall_ager(ager *old);

#endif
