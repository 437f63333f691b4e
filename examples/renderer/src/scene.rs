//! A scene as a Vulkan program holds it: bytes by set and binding, and a projection with Y down and depth from 0 to 1.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3};
use spvx::{Options, ProgramManifest, Resource};

const COLUMNS: u32 = 5;
const SKY: [f32; 4] = [0.8, 0.88, 0.96, 1.0];

/// Eight rows of eight bits: an arrow that points up, so that a mirrored picture shows.
const ARROW: [u8; 8] = [0x00, 0x18, 0x3C, 0x7E, 0x18, 0x18, 0x1E, 0x00];

/// The pattern and the ground of each material.
const MATERIALS: [([u8; 8], [u8; 4]); 4] = [
    (ARROW, [200, 70, 60, 255]),
    ([0xF0, 0xF0, 0xF0, 0xF0, 0x0F, 0x0F, 0x0F, 0x0F], [60, 130, 200, 255]),
    ([0x00, 0x7E, 0x42, 0x42, 0x42, 0x42, 0x7E, 0x00], [70, 160, 90, 255]),
    ([0xC0, 0xE0, 0x70, 0x38, 0x1C, 0x0E, 0x07, 0x03], [220, 170, 50, 255]),
];

pub enum Descriptor {
    Buffer(Vec<u8>),
    Storage(Vec<u8>),
    /// One square texture, or an array of them.
    Textures {
        side: u32,
        each: Vec<Vec<[u8; 4]>>,
    },
    NearestSampler,
}

/// A buffer that the shaders reach by its address.
pub struct Addressed {
    pub bytes: Vec<u8>,
    /// Where its address lies in the push constants.
    pub pushed_at: usize,
}

/// One instanced draw of a list of triangles.
pub struct Scene {
    pub width: u32,
    pub height: u32,
    pub background: [f32; 4],
    /// For each location, a value for each vertex.
    pub attributes: [Vec<[f32; 4]>; 3],
    pub instances: u32,
    pub push_constants: Vec<u8>,
    pub addressed: Option<Addressed>,
    /// By set and binding.
    pub descriptors: BTreeMap<(u32, u32), Descriptor>,
}

impl Scene {
    pub fn boxes(width: u32, height: u32) -> Self {
        let (eye, sun) = (Vec3::new(7.0, 9.5, 16.0), Vec3::new(-0.4, 0.8, 0.6).normalize());
        let projection = Mat4::perspective_rh(0.7, width as f32 / height as f32, 1.0, 40.0);
        let y_down = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0));
        let camera = y_down * projection * Mat4::look_at_rh(eye, Vec3::new(0.0, -1.5, 0.0), Vec3::Y);
        let frame = [&camera.to_cols_array()[..], &eye.extend(0.0).to_array(), &sun.extend(0.0).to_array()].concat();

        let motion = [0.3f32.to_bits(), COLUMNS, 0, 0];
        let haze = [SKY[0], SKY[1], SKY[2], 0.7 * height as f32].map(f32::to_bits);
        Self {
            width,
            height,
            background: SKY,
            attributes: cube(),
            instances: COLUMNS * COLUMNS,
            push_constants: bytemuck::cast_slice(&[motion, haze]).into(),
            addressed: None,
            descriptors: BTreeMap::from([
                ((0, 0), Descriptor::Buffer(bytemuck::cast_slice(&frame).into())),
                ((1, 0), Descriptor::Buffer(bytemuck::cast_slice(&[0.35f32, 24.0, 0.0, 0.0]).into())),
                ((1, 1), Descriptor::Textures { side: 8, each: vec![pattern(ARROW, [150, 150, 150, 255])] }),
                ((1, 2), Descriptor::NearestSampler),
            ]),
        }
    }

    /// The same view as a modern renderer holds it. The materials are an array with no length, the instances lie in a
    /// storage buffer, and the vertices are pulled through an address.
    pub fn bindless(width: u32, height: u32) -> Self {
        let mut scene = Self::boxes(width, height);
        let [positions, normals, coordinates] = &scene.attributes;
        let vertex = |index: usize| [&positions[index][..3], &normals[index][..3], &coordinates[index][..2]].concat();
        let vertices: Vec<f32> = (0..positions.len()).flat_map(vertex).collect();
        scene.addressed = Some(Addressed { bytes: bytemuck::cast_slice(&vertices).into(), pushed_at: 0 });

        let instance = |index: u32| {
            let (column, row) = ((index % COLUMNS) as f32, (index / COLUMNS) as f32);
            let place = Vec3::new(3.0 * column - 6.0, 0.5 * (column - row).cos(), 3.0 * row - 6.0);
            let model = Mat4::from_translation(place) * Mat4::from_rotation_y(0.7 * index as f32);
            model.to_cols_array().map(f32::to_bits).into_iter().chain([index % MATERIALS.len() as u32, 0, 0, 0])
        };
        let instances: Vec<u32> = (0..scene.instances).flat_map(instance).collect();
        let each = MATERIALS.into_iter().map(|(rows, ground)| pattern(rows, ground)).collect();
        scene.descriptors.insert((1, 0), Descriptor::Storage(bytemuck::cast_slice(&instances).into()));
        scene.descriptors.insert((1, 1), Descriptor::Textures { side: 8, each });
        scene
    }

    /// Tells spvx how many elements each array of textures has.
    pub fn with_array_lengths(&self, options: Options) -> Options {
        self.descriptors.iter().fold(options, |options, (&(set, binding), descriptor)| match descriptor {
            Descriptor::Textures { each, .. } if each.len() > 1 => {
                options.with_array_length(set, binding, each.len() as u32)
            }
            _ => options,
        })
    }

    /// The push constants, with the address that the manifest gives the first of its addressed buffers.
    pub fn push_constants_for(&self, manifest: &ProgramManifest) -> Vec<u8> {
        let mut bytes = self.push_constants.clone();
        if let (Some(addressed), Some(step)) =
            (&self.addressed, manifest.resources().iter().find_map(Resource::address_step))
        {
            bytes[addressed.pushed_at..][..8].copy_from_slice(&step.to_le_bytes());
        }
        bytes
    }

    pub fn vertex_count(&self) -> u32 {
        self.attributes[0].len() as u32
    }
}

/// A white texel for each bit that is set, on a `ground`.
fn pattern(rows: [u8; 8], ground: [u8; 4]) -> Vec<[u8; 4]> {
    let texel = move |is_set: bool| if is_set { [255; 4] } else { ground };
    rows.iter().flat_map(|row| (0..8).rev().map(move |bit| texel(row >> bit & 1 == 1))).collect()
}

/// Positions, normals and texture coordinates. Seen from outside, each triangle is counter-clockwise.
fn cube() -> [Vec<[f32; 4]>; 3] {
    let [mut positions, mut normals, mut coordinates] = [const { Vec::new() }; 3];
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
        for corner in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::X] {
            let position = normal + (2.0 * corner.x - 1.0) * up.cross(normal) + (1.0 - 2.0 * corner.y) * up;
            positions.push((0.9 * position).extend(1.0).into());
            normals.push(normal.extend(0.0).into());
            coordinates.push([corner.x, corner.y, 0.0, 0.0]);
        }
    }
    [positions, normals, coordinates]
}
