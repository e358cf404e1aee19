use crate::refusal;
use mpi::{Access, ErrorKind, File};

#[test]
fn ranks_write_in_order_and_read_each_other() {
    mpi::run(|world| {
        let (path, own) = ("données du test.bin", world.rank() as u16);
        assert_eq!(refusal(File::open(world, path, Access::Read)), ErrorKind::NoSuchFile);
        let file = File::open(world, path, Access::CreateNew)?;
        file.write_ordered(&[own, own])?;
        file.sync()?;
        world.barrier()?;
        assert_eq!(file.size()?, 16);
        world.barrier()?;
        file.set_size(14)?;
        file.close()?;

        assert_eq!(refusal(File::open(world, path, Access::CreateNew)), ErrorKind::FileExists);
        let (file, mut tail) = (File::open(world, path, Access::Read)?, [9_u16; 5]);
        assert_eq!((file.read_at_all(&mut tail, 8)?, tail), (3, [2, 2, 3, 9, 9]));
        assert!(file.write_at(&[own], 0).is_err());
        file.close()?;
        if own == 0 {
            std::fs::remove_file(path)?;
        }
        Ok(())
    });
}
