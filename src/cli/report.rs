#[derive(clap::Args)]
pub(super) struct Arguments {}
pub(super) fn main(_: Arguments) -> crate::Result<super::Status> {
    todo!()
}
