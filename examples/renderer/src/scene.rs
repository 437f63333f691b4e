//! A scene as a Vulkan program holds it: bytes by set and binding, and a projection with Y down and depth from 0 to 1.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3};

const COLUMNS: u32 = 5;
const SKY: [f32; 4] = [0.8, 0.88, 0.96, 1.0];

/// Eight rows of eight bits: an arrow that points up, so that a mirrored picture shows.
const ARROW: [u8; 8] = [0x00, 0x18, 0x3C, 0x7E, 0x18, 0x18, 0x1E, 0x00];

pub enum Descriptor {
    Buffer(Vec<u8>),
    Texture { side: u32, texels: Vec<[u8; 4]> },
    NearestSampler,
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
        let texel = |is_set: bool| if is_set { [255; 4] } else { [150, 150, 150, 255] };
        let texels = ARROW.iter().flat_map(|row| (0..8).rev().map(move |bit| texel(row >> bit & 1 == 1))).collect();
        Self {
            width,
            height,
            background: SKY,
            attributes: cube(),
            instances: COLUMNS * COLUMNS,
            push_constants: bytemuck::cast_slice(&[motion, haze]).into(),
            descriptors: BTreeMap::from([
                ((0, 0), Descriptor::Buffer(bytemuck::cast_slice(&frame).into())),
                ((1, 0), Descriptor::Buffer(bytemuck::cast_slice(&[0.35f32, 24.0, 0.0, 0.0]).into())),
                ((1, 1), Descriptor::Texture { side: 8, texels }),
                ((1, 2), Descriptor::NearestSampler),
            ]),
        }
    }

    pub fn vertex_count(&self) -> u32 {
        self.attributes[0].len() as u32
    }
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
