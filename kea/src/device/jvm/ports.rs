//! The loopback ports that the app may reach. Each is a Unix socket that the sandbox can see.

use std::io;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tempfile::TempDir;
use tokio::net::{TcpStream, UnixListener};
use tokio::sync::{Semaphore, oneshot};

/// For each port, so that the app cannot use up kea's own files.
const MOST_CONNECTIONS: usize = 64;

/// Relays until it is dropped.
pub struct Ports {
    folder: TempDir,
    relay: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Ports {
    pub fn open(ports: &[u16]) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("kea-ports-").tempdir()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        for &port in ports {
            let _entered = runtime.enter();
            runtime.spawn(relay(UnixListener::bind(folder.path().join(port.to_string()))?, port));
        }
        let (keep_alive, dropped) = oneshot::channel();
        let thread = thread::spawn(move || drop(runtime.block_on(dropped)));
        Ok(Self { folder, relay: Some((keep_alive, thread)) })
    }

    /// Holds a socket for each port, named by its number.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Ports {
    fn drop(&mut self) {
        if let Some((keep_alive, thread)) = self.relay.take() {
            drop(keep_alive);
            thread.join().ok();
        }
    }
}

async fn relay(listener: UnixListener, port: u16) {
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let (Ok(place), Ok((mut inside, _))) = (room.clone().acquire_owned().await, listener.accept().await)
    {
        tokio::spawn(async move {
            if let Ok(mut outside) = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await {
                outside.set_nodelay(true).ok();
                tokio::io::copy_bidirectional(&mut inside, &mut outside).await.ok();
            }
            drop(place);
        });
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{Shutdown, TcpListener};
    use std::os::unix::net::UnixStream;

    use super::*;

    #[test]
    fn a_named_port_is_relayed_both_ways_until_the_end() {
        let server = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = server.local_addr().unwrap().port();
        let ports = Ports::open(&[port]).unwrap();
        let socket = ports.folder().join(port.to_string());
        let mut inside = UnixStream::connect(&socket).unwrap();
        inside.write_all(b"ping").and_then(|()| inside.shutdown(Shutdown::Write)).unwrap();
        let (mut outside, mut heard) = (server.accept().unwrap().0, String::new());
        outside.read_to_string(&mut heard).unwrap();
        outside.write_all(b" pong").unwrap();
        drop(outside);
        inside.read_to_string(&mut heard).unwrap();
        assert_eq!(heard, "ping pong");
        drop(ports);
        assert!(!socket.exists());
    }
}
