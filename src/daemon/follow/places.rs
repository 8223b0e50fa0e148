//! Where the game writes its log.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::log_names::{LOGS, UNIX_LOG, WINDOWS_LOG};

const GAME: &str = "Steel Crate Games/Keep Talking and Nobody Explodes";
const PROTON_PROFILE: &str = "steamapps/compatdata/341800/pfx/drive_c/users/steamuser";
/// The folders that Steam takes for the home folder when it is a Flatpak or a Snap.
const SANDBOX_HOMES: [&str; 2] = [".var/app/com.valvesoftware.Steam", "snap/steam/common"];
/// The Oculus build writes its log in this part of the game's folder.
const OCULUS_FOLDER: &str = "ktane_Data";

/// The value of `--follow`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogPlace {
    Off,
    /// Wherever the game writes its log.
    Usual,
    /// A file, or the folder that holds it.
    Given(PathBuf),
}

impl From<PathBuf> for LogPlace {
    fn from(value: PathBuf) -> Self {
        // `follow` looks like a switch, so people give it words for on and off.
        match value.to_string_lossy().to_ascii_lowercase().as_str() {
            "0" | "false" | "no" | "off" => Self::Off,
            "" | "auto" | "1" | "true" | "yes" | "on" => Self::Usual,
            _ => Self::Given(value),
        }
    }
}

impl LogPlace {
    /// The files in which the log may appear. They can change, as when a Steam library is added.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Off => Vec::new(),
            Self::Usual => usual_paths(),
            Self::Given(folder) if folder.is_dir() => {
                let mut paths = Vec::from(LOGS.map(|name| folder.join(name)));
                paths.push(folder.join(OCULUS_FOLDER).join(WINDOWS_LOG));
                paths
            }
            Self::Given(file) => vec![file.clone()],
        }
    }
}

/// Every place for this computer. Empty if there is no home folder.
fn usual_paths() -> Vec<PathBuf> {
    let Some(home) = std::env::home_dir() else { return Vec::new() };
    let config = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
    let config = config.filter(|folder| folder.is_absolute());
    places(std::env::consts::OS, &home, config.as_deref())
}

fn places(system: &str, home: &Path, config: Option<&Path>) -> Vec<PathBuf> {
    let found = match system {
        "windows" => vec![windows_log(home)],
        "macos" => vec![home.join("Library/Logs/Unity").join(UNIX_LOG)],
        _ => linux_places(home, config),
    };
    // This gives Windows its own separators.
    found.iter().map(|path| path.components().collect()).collect()
}

fn windows_log(profile: &Path) -> PathBuf {
    profile.join("AppData/LocalLow").join(GAME).join(WINDOWS_LOG)
}

fn linux_log(config: &Path) -> PathBuf {
    config.join("unity3d").join(GAME).join(UNIX_LOG)
}

/// Those of the native game, and then those of the Windows game under Proton.
fn linux_places(home: &Path, config: Option<&Path>) -> Vec<PathBuf> {
    let mut homes = vec![home.to_owned()];
    homes.extend(SANDBOX_HOMES.map(|sandbox| home.join(sandbox)));
    let mut configs: Vec<PathBuf> = homes.iter().map(|home| home.join(".config")).collect();
    configs.extend(config.map(Path::to_owned));
    let mut steams: Vec<PathBuf> =
        homes.iter().map(|home| home.join(".local/share/Steam")).collect();
    steams.push(home.join(".steam/steam"));
    let libraries: Vec<PathBuf> = steams.iter().flat_map(|steam| libraries_of(steam)).collect();
    steams.extend(libraries);

    let mut found: Vec<PathBuf> = distinct(configs).map(|config| linux_log(&config)).collect();
    found.extend(distinct(steams).map(|steam| windows_log(&steam.join(PROTON_PROFILE))));
    found
}

/// One folder is often a link to another, and one file must not count as two.
fn distinct(folders: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    let mut seen = BTreeSet::new();
    folders.into_iter().filter(move |folder| {
        let real_path = folder.canonicalize().unwrap_or_else(|_| folder.clone());
        seen.insert(real_path)
    })
}

/// Proton keeps the log in the library that holds the game, which may be on another disk.
#[cfg(target_os = "linux")]
fn libraries_of(steam: &Path) -> Vec<PathBuf> {
    let steam = steamlocate::SteamDir::from_dir(steam);
    steam.and_then(|steam| steam.library_paths()).unwrap_or_default()
}

#[cfg(not(target_os = "linux"))]
const fn libraries_of(_steam: &Path) -> Vec<PathBuf> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_places() {
        for (system, place) in [
            ("windows", "AppData/LocalLow/GAME/output_log.txt"),
            ("macos", "Library/Logs/Unity/Player.log"),
            ("linux", ".config/unity3d/GAME/Player.log"),
            ("linux", "elsewhere/unity3d/GAME/Player.log"),
            ("linux", ".var/app/com.valvesoftware.Steam/.config/unity3d/GAME/Player.log"),
            ("linux", "snap/steam/common/.config/unity3d/GAME/Player.log"),
            (
                "linux",
                ".local/share/Steam/steamapps/compatdata/341800/pfx/drive_c/users/steamuser/AppData/LocalLow/GAME/output_log.txt",
            ),
        ] {
            let home = Path::new("home");
            let wanted = home
                .join(place.replace("GAME", "Steel Crate Games/Keep Talking and Nobody Explodes"));
            assert!(
                places(system, home, Some(&home.join("elsewhere"))).contains(&wanted),
                "{place}"
            );
        }
    }
}
