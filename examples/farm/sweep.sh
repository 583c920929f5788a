# What a farm renders: every scene, in every weather, with every seed. Copy it and edit it.
# Paths are from the folder in which the recipe is started.
# shellcheck shell=bash disable=SC2034 # Read by task.

scenes=(example:courtyard example:street)
weathers=(rain snow)
seeds=(1 2)
shards=4
out=out/farm
truth=yes

# For both stages: whatever shapes the scene or its cells.
scene_options=(--cells 200000)
# For the first stage: what happens before frame 0.
history_options=(--years 10 --duration 1h --hour 17)
# For the shards.
picture_options=(--camera orbit --frames 0:23 --size 640x360)
