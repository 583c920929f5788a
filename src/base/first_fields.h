/* For each struct that may grow: the field that it ended with when it was first released, which
 * never changes; and its reserved field, until that is given a use. */
#ifndef EA_BASE_FIRST_FIELDS_H
#define EA_BASE_FIRST_FIELDS_H

/* At offset 0, which no reserved field has. */
#define EA_NO_RESERVED struct_size

#define EA_FIRST_eaves_ageing_def ton_count, EA_NO_RESERVED
#define EA_FIRST_eaves_animation_def rotation, EA_NO_RESERVED
#define EA_FIRST_eaves_bake_def report, EA_NO_RESERVED
#define EA_FIRST_eaves_calendar_def latitude_rad, EA_NO_RESERVED
#define EA_FIRST_eaves_camera_def node, EA_NO_RESERVED
#define EA_FIRST_eaves_climate_def latitude_rad, EA_NO_RESERVED
#define EA_FIRST_eaves_device_info shrunk_texture_count, EA_NO_RESERVED
#define EA_FIRST_eaves_drain_def position_m, EA_NO_RESERVED
#define EA_FIRST_eaves_emitter_def is_airborne, EA_NO_RESERVED
#define EA_FIRST_eaves_film_def is_water, EA_NO_RESERVED
#define EA_FIRST_eaves_forcing sunward, EA_NO_RESERVED
#define EA_FIRST_eaves_frame_stats triangle_count, EA_NO_RESERVED
#define EA_FIRST_eaves_ground rockiness, EA_NO_RESERVED
#define EA_FIRST_eaves_guide_def texture, reserved
#define EA_FIRST_eaves_host_def reserved, reserved
#define EA_FIRST_eaves_id_map_def texture, EA_NO_RESERVED
#define EA_FIRST_eaves_image_def rgba, reserved
#define EA_FIRST_eaves_instance_def transform, EA_NO_RESERVED
#define EA_FIRST_eaves_instance_info mesh_max, reserved
#define EA_FIRST_eaves_job_def run_tasks, EA_NO_RESERVED
#define EA_FIRST_eaves_kind_def permanence, EA_NO_RESERVED
#define EA_FIRST_eaves_layer_def reserved, reserved
#define EA_FIRST_eaves_ledger residual_kg, reserved
#define EA_FIRST_eaves_light_def node, EA_NO_RESERVED
#define EA_FIRST_eaves_material_def reserved, reserved
#define EA_FIRST_eaves_mesh_def material, reserved
#define EA_FIRST_eaves_model_def transform, EA_NO_RESERVED
#define EA_FIRST_eaves_node_def transform, reserved
#define EA_FIRST_eaves_page_def title, EA_NO_RESERVED
#define EA_FIRST_eaves_patch_def reserved, reserved
#define EA_FIRST_eaves_probe covers, EA_NO_RESERVED
#define EA_FIRST_eaves_query_def reserved, reserved
#define EA_FIRST_eaves_rivers_def outflow_m3_s, reserved
#define EA_FIRST_eaves_rule_def reserved, reserved
#define EA_FIRST_eaves_runoff_def least_catchment_m2, EA_NO_RESERVED
#define EA_FIRST_eaves_scene_file_def gltf_scene, EA_NO_RESERVED
#define EA_FIRST_eaves_scene_info bounds_max_m, EA_NO_RESERVED
#define EA_FIRST_eaves_shower_def reserved, reserved
#define EA_FIRST_eaves_source_def position_m, EA_NO_RESERVED
#define EA_FIRST_eaves_substance_def pattern, EA_NO_RESERVED
#define EA_FIRST_eaves_substance_ledger mean_cover, reserved
#define EA_FIRST_eaves_terrain_def cell_z_m, EA_NO_RESERVED
#define EA_FIRST_eaves_terrain_file_def highest_m, EA_NO_RESERVED
#define EA_FIRST_eaves_texture_def is_nearest, EA_NO_RESERVED
#define EA_FIRST_eaves_texture_files_def metallic, EA_NO_RESERVED
#define EA_FIRST_eaves_truth_def reserved, reserved
#define EA_FIRST_eaves_view_def reserved, reserved
#define EA_FIRST_eaves_weather_def blend_s, EA_NO_RESERVED
#define EA_FIRST_eaves_weather_file_def station, reserved
#define EA_FIRST_eaves_weather_record_info mean_relative_humidity, reserved
#define EA_FIRST_eaves_wheel_def radius_m, EA_NO_RESERVED
#define EA_FIRST_eaves_world_def saved_surface_size, EA_NO_RESERVED
#define EA_FIRST_eaves_world_info shower_count, EA_NO_RESERVED

#endif
