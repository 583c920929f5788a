/* libeaves-gpu on a host's own Vulkan device. Here Eaves only records: it never submits or waits.
 *
 * The device needs Vulkan 1.3, subgroup arithmetic in compute, and these features enabled:
 * shaderInt64, shaderBufferInt64Atomics and scalarBlockLayout.
 *
 * Each call takes a command buffer of a compute queue that is recording, outside any render pass.
 * It changes the bound compute pipeline, descriptor set 0 and the push constants. It records all
 * the barriers that it needs, among them one to the host after a copy. The host must submit these
 * buffers once each, in the order recorded, to one queue. */
#ifndef EAVES_VULKAN_H
#define EAVES_VULKAN_H

#include <eaves/gpu.h>
#include <vulkan/vulkan.h>

/* Both must outlive the result, which serves residents and not renderers. */
EAVES_API eaves_status eaves_device_borrow(VkPhysicalDevice physical, VkDevice handle,
                                           const eaves_job_def *job, eaves_device **device,
                                           eaves_error *error);

/* eaves_world_advance, recorded. The first also uploads the state. Later ones upload only the
 * forcing, and the shelter of any new direction of fall or sun. Submit it even if this fails. */
EAVES_API eaves_status eaves_resident_record_advance(eaves_resident *resident,
                                                     VkCommandBuffer commands, double duration_s,
                                                     const eaves_job_def *job, eaves_error *error);

/* Records a copy of the whole state. Once that has run, collecting brings the world's ledger,
 * probes and pictures up to it. */
EAVES_API eaves_status eaves_resident_record_readback(eaves_resident *resident,
                                                      VkCommandBuffer commands, eaves_error *error);
EAVES_API eaves_status eaves_resident_collect(eaves_resident *resident, eaves_error *error);

enum { EAVES_QUERY_SLOTS = 3, EAVES_MOST_QUERY_POINTS = 1024 };

/* The same for the few cells under a query's points. With a slot for each frame in flight, answers
 * come as soon as the frame's fence has passed, and nothing stalls. Give both calls the same
 * points. */
EAVES_API eaves_status eaves_resident_record_query(eaves_resident *resident,
                                                   VkCommandBuffer commands, uint32_t slot,
                                                   const eaves_query_def *def, eaves_error *error);
EAVES_API eaves_status eaves_resident_collect_query(eaves_resident *resident, uint32_t slot,
                                                    const eaves_query_def *def, eaves_error *error);

#endif
