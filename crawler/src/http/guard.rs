//! Keeps publishers' links out of the user's own network.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
};

use jhound_model::{Cause, Fault};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

/// Resolves names and leaves out private addresses. The connection uses this very answer, so a name cannot
/// pass the check with one address and connect with another.
pub(super) struct PublicResolver;

impl Resolve for PublicResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let mut addresses = look_up(name.as_str()).await?;
            addresses.retain(|address| !is_private(address.ip()));
            if addresses.is_empty() {
                return Err(refusal(name.as_str()).into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

/// The check before a request through a proxy, which resolves the name itself and may know names that we do not.
pub(super) async fn check_name(name: &str) -> Result<(), Fault> {
    let addresses = look_up(name).await.unwrap_or_default();
    if addresses.iter().any(|address| is_private(address.ip())) { Err(refusal(name)) } else { Ok(()) }
}

pub(super) fn check_ip(ip: IpAddr) -> Result<(), Fault> {
    if is_private(ip) { Err(refusal(&ip.to_string())) } else { Ok(()) }
}

async fn look_up(name: &str) -> io::Result<Vec<SocketAddr>> {
    Ok(tokio::net::lookup_host((name, 0)).await?.collect())
}

fn refusal(host: &str) -> Fault {
    Fault::new(Cause::PrivateAddress, format!("{host} is in a private network; --allow-private fetches it"))
}

/// Anything but a unicast address on the public internet, by IANA's special-purpose registries.
fn is_private(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => is_private_v4(ip),
        IpAddr::V6(ip) => is_private_v6(ip),
    }
}

fn is_private_v4(ip: Ipv4Addr) -> bool {
    ip.is_private()
        || ip.is_loopback()
        || ip.is_link_local()
        || ip.is_documentation()
        // "This network", http_client-grade NAT, protocol assignments, benchmarking, multicast and reserved.
        || matches!(ip.octets(), [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..] | [224..=255, ..])
}

fn is_private_v6(ip: Ipv6Addr) -> bool {
    let holds_private = |high: u16, low: u16| is_private_v4((u32::from(high) << 16 | u32::from(low)).into());
    match ip.segments() {
        // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            holds_private(high, low)
        }
        // Teredo and other protocol assignments, and documentation.
        [0x2001, 0..=0x1ff | 0xdb8, ..] => true,
        [first, ..] => !(0x2000..0x3fff).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_ranges_end_where_they_should() {
        let private = "0.0.0.0 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.9.9.9 169.254.0.1 172.16.0.0 \
            172.31.255.255 192.0.0.8 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 fc00::1 fdff::1 \
            fe80::1 fec0::1 ff02::1 ::ffff:127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:c0a8:101:: 2001::1 2001:db8::1";
        let public = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 169.253.255.255 172.15.255.255 172.32.0.0 \
            192.169.0.0 198.20.0.0 223.255.255.255 2a00::1 2001:200::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2002:b00:1::";
        for (list, expected) in [(private, true), (public, false)] {
            for ip in list.split_whitespace() {
                assert_eq!(is_private(ip.parse().unwrap()), expected, "{ip}");
            }
        }
    }
}
