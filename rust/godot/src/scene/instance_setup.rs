//! Where and how a world's instances are drawn.

use godot::classes::RenderingServer;
use godot::prelude::*;

use super::Location;
use super::instance::{DrawSettings, Drawing, Instance};

/// It must outlive its instances, since it holds their override material.
pub(super) struct InstanceSetup {
    owner: InstanceId,
    location: Location,
    settings: DrawSettings,
}

impl InstanceSetup {
    pub fn new(owner: InstanceId) -> Self {
        Self { owner, location: Location::default(), settings: DrawSettings::default() }
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn settings(&self) -> &DrawSettings {
        &self.settings
    }

    pub fn create(&self, drawing: Drawing) -> Instance {
        let (instance, owner) = (Instance::new(drawing), self.owner.to_i64().cast_unsigned());
        RenderingServer::singleton().instance_attach_object_instance_id(instance.rid, owner);
        instance.configure(&self.settings);
        instance.enter(&self.location);
        instance
    }

    /// `instances` are all that it has created.
    pub fn update<'a>(
        &mut self,
        instances: impl Iterator<Item = &'a Instance>,
        location: &Location,
        settings: &DrawSettings,
    ) {
        if (location, settings) == (&self.location, &self.settings) {
            return;
        }
        for instance in instances {
            if location.world != self.location.world {
                instance.enter(location);
            } else if location.transform != self.location.transform {
                instance.place(location);
            }
            if *settings != self.settings {
                instance.configure(settings);
            }
        }
        (self.location, self.settings) = (location.clone(), settings.clone());
    }
}
