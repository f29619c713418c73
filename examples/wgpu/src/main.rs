//! Displaces a mesh in a vertex shader, writes its picture, and checks its heights on the CPU.
//!
//! `cargo run -- landscape.png`

use std::ops::Range;

use noiseloom::prelude::*;
use wgpu::{PrimitiveTopology, TextureFormat, TextureUsages};
use wgpu_landscape::{Gpu, Result};

/// The vertices along each side of the mesh.
const SIDE: u32 = 256;
/// The distance between them.
const STEP: u32 = 4;

/// One draw into a texture of four bytes a pixel, whose rows are a multiple of 256 bytes.
struct Draw {
    /// The entry points are `NAME_vertex` and `NAME_fragment`.
    name: &'static str,
    topology: PrimitiveTopology,
    vertices: Range<u32>,
    instances: Range<u32>,
    format: TextureFormat,
    size: [u32; 2],
}

impl Draw {
    fn pipeline(&self, gpu: &Gpu, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&format!("{}_vertex", self.name)),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(&format!("{}_fragment", self.name)),
                compilation_options: Default::default(),
                targets: &[Some(self.format.into())],
            }),
            primitive: wgpu::PrimitiveState { topology: self.topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    fn pixels(self, gpu: &Gpu, module: &wgpu::ShaderModule) -> Result<Vec<u32>> {
        let ([width, height], pipeline) = (self.size, self.pipeline(gpu, module));
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let [color, depth] = [self.format, TextureFormat::Depth32Float].map(|format| {
            gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
                view_formats: &[],
            })
        });
        gpu.read((width * height) as usize, |encoder, buffer| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &color.create_view(&Default::default()),
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth.create_view(&Default::default()),
                    depth_ops: Some(wgpu::Operations {
                        load: wgpu::LoadOp::Clear(1.0),
                        store: wgpu::StoreOp::Discard,
                    }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            pass.draw(self.vertices, self.instances);
            drop(pass);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(4 * width),
                ..Default::default()
            };
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(color.as_image_copy(), target, size);
        })
    }
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).ok_or("give the name of the PNG file to write")?;
    let hills = Noise::open_simplex2().frequency(0.0022).fbm(6).warp(Warp::SUBTLE);
    let ground = (hills * 170.0 + 20.0).compile()?.with_seed(7).with_plane(Plane::Xz);

    // A game can as well export this once, with `noiseloom export` or from its build script.
    let functions = ground.to_wgsl::<2>("ground")?;
    let own = include_str!("landscape.wgsl");
    let gpu = Gpu::open()?;
    let module =
        gpu.shader(&format!("{functions}const SIDE = {SIDE}u;\nconst STEP = {STEP}f;\n{own}"));

    let mesh = Draw {
        name: "mesh",
        topology: PrimitiveTopology::TriangleStrip,
        vertices: 0..2 * SIDE,
        instances: 0..SIDE - 1,
        format: TextureFormat::Rgba8UnormSrgb,
        size: [1024, 576],
    };
    let mut picture = png::Encoder::new(std::fs::File::create(&path)?, mesh.size[0], mesh.size[1]);
    picture.set_color(png::ColorType::Rgba);
    picture.write_header()?.write_image_data(bytemuck::cast_slice(&mesh.pixels(&gpu, &module)?))?;

    let heights = Draw {
        name: "height",
        topology: PrimitiveTopology::PointList,
        vertices: 0..SIDE,
        instances: 0..SIDE,
        format: TextureFormat::R32Uint,
        size: [SIDE; 2],
    };
    let drawn = heights.pixels(&gpu, &module)?;
    let mut computed = vec![0.0; drawn.len()];
    ground.fill(&mut computed, Region2::new([0.0; 2], [SIDE; 2], STEP.into()))?;
    match drawn
        .iter()
        .zip(&computed)
        .filter(|(drawn, computed)| **drawn != computed.to_bits())
        .count()
    {
        0 => println!("Wrote {path}. All {} heights from {} are the CPU's.", drawn.len(), gpu.name),
        count => {
            return Err(format!("{count} heights from {} differ from the CPU's", gpu.name).into());
        }
    }
    Ok(())
}
