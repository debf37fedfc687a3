// shapefuzz-case: 1
// about: A gather along the innermost dim looks up one index for each lane, and copies the elements that follow it
// listed: wrong-pass
// where: `iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds`
// target: iree
// passes: builtin.module(func.func(iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds))
// culprit: iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds
// needs: gather_dma %[a-z0-9_]+\[
// expect: IREE 3.14.0: wrong-result in iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds
// input: 300xi32=1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127 128 129 130 131 132 133 134 135 136 137 138 139 140 141 142 143 144 145 146 147 148 149 150 151 152 153 154 155 156 157 158 159 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175 176 177 178 179 180 181 182 183 184 185 186 187 188 189 190 191 192 193 194 195 196 197 198 199 200 201 202 203 204 205 206 207 208 209 210 211 212 213 214 215 216 217 218 219 220 221 222 223 224 225 226 227 228 229 230 231 232 233 234 235 236 237 238 239 240 241 242 243 244 245 246 247 248 249 250 251 252 253 254 255 256 257 258 259 260 261 262 263 264 265 266 267 268 269 270 271 272 273 274 275 276 277 278 279 280 281 282 283 284 285 286 287 288 289 290 291 292 293 294 295 296 297 298 299 300
// input: 256xindex=0
// input: 256xi32=0

#target = #hal.executable.target<"rocm", "rocm-hsaco-fb", {iree_codegen.target_info = #iree_gpu.target<arch = "gfx950", features = "", wgp = <compute = fp32, storage = b32, subgroup = none, subgroup_size_choices = [64], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024, max_workgroup_memory_bytes = 65536, max_workgroup_counts = [65535, 65535, 65535], dma_sizes = [32, 128]>>}>
#info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [64, 1, 1] subgroup_size = 64>
!from = memref<300xi32, #amdgpu.address_space<fat_raw_buffer>>
!to = memref<256xi32, #gpu.address_space<workgroup>>
func.func @main(%from: !from, %places: memref<256xindex>, %to: !to) attributes {hal.executable.target = #target, translation_info = #info} {
  scf.forall (%lane) in (64) {
    iree_gpu.coalesced_gather_dma %from[%places] into %to lane(%lane) : !from, memref<256xindex>, !to, index
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}
