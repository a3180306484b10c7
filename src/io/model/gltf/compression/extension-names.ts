export const DRACO_EXTENSION = 'KHR_draco_mesh_compression'
/** The two have the same JSON. The first adds a filter and a bitstream version, which one decoder reads. */
export const MESHOPT_EXTENSIONS = ['KHR_meshopt_compression', 'EXT_meshopt_compression']
export const COMPRESSION_EXTENSIONS = [DRACO_EXTENSION, ...MESHOPT_EXTENSIONS]
