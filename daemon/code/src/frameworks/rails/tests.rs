use crate::frameworks::all_routes;
use crate::lang::tests::Fixture;
use crate::model::RelPath;
use crate::resolve::Files;

fn routes(body: &str) -> (&'static str, String) {
    ("config/routes.rb", format!("Rails.application.routes.draw do\n{body}\nend\n"))
}

fn application(body: &str, files: &[(&'static str, &str)]) -> Fixture {
    Fixture::new(&Vec::from_iter(files.iter().map(|&(path, text)| (path, text.to_owned())).chain([routes(body)])))
}

/// Each route as its method, its path, its name, and its controller and action.
fn table(fixture: &Fixture) -> Vec<String> {
    let line = |route: &crate::frameworks::Route| {
        let target = route.declared.handlers.last().map(|it| format!("{}#{}", it.word(0), it.word(1)));
        let parts = [route.name(), route.addresses[0].name.to_string(), target.unwrap_or_default()];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
    };
    all_routes(fixture).iter().map(|route| line(route)).collect()
}

#[track_caller]
fn check(body: &str, expected: &[&str]) {
    assert_eq!(table(&application(body, &[])), expected);
}

#[test]
fn resources_nest_and_take_their_options() {
    let body = "resources :stories, only: %i[index show], param: :slug, path: 's' do
        post :hide
        get :top, on: :collection
        member { delete 'flag' }
        resource :author, except: [:new, :edit, :update, :destroy], controller: 'people'
        resources :notes, only: [:create, :edit], shallow: true
      end
      resources :news, only: :index, as: :items";
    let expected = [
        "GET /s stories stories#index",
        "GET /s/{slug} story stories#show",
        "POST /s/{story_slug}/hide story_hide stories#hide",
        "GET /s/top top_stories stories#top",
        "DELETE /s/{slug}/flag flag_story stories#flag",
        "GET /s/{story_slug}/author story_author people#show",
        "POST /s/{story_slug}/author people#create",
        "POST /s/{story_slug}/notes story_notes notes#create",
        "GET /notes/{id}/edit edit_note notes#edit",
        "GET /news items news#index",
    ];
    check(body, &expected);
}

#[test]
fn scopes_concerns_and_loops_are_run() {
    let body = r##"concern(:starred) { resources :stars, only: :index }
      namespace :mod, path: "m" do
        root "home#index"
        resources :tags, only: [], concerns: :starred
      end
      scope "(:locale)", module: :site, as: :site do
        %w[about help].each { |page| get page, to: "pages##{page}" }
      end
      match "/in" => "login#in", via: [:get, :post], as: :login
      get "photos/search"
      get "/old/*rest", to: redirect("/")
      versioned { get "ping", to: "health#ping", as: nil }
      resources :secrets, only: Settings.actions"##;
    let expected = [
        "GET /m/tags/{tag_id}/stars mod_tag_stars mod/stars#index",
        "GET /m mod_root mod/home#index",
        "GET /{locale?}/about site_about site/pages#about",
        "GET /{locale?}/help site_help site/pages#help",
        "GET /in login login#in",
        "POST /in login login#in",
        "GET /photos/search photos_search photos#search",
        "GET /old/{*rest}",
        "GET /{…}/ping health#ping",
    ];
    check(body, &expected);
}

#[test]
fn drawn_files_and_engines_get_their_places_and_other_files_have_no_routes() {
    let files = [
        ("config/application.rb", "config.api_only = true\n"),
        ("config/routes/admin.rb", "resource :user, except: [:update, :destroy, :create]\n"),
        ("config/routes/unused.rb", "resources :drafts\n"),
        ("blog/config/routes.rb", "Blog::Engine.routes.draw do\n get 'feed', to: 'posts#feed'\nend\n"),
        ("web.rb", "get '/hello' do\nend\nnamespace :db do\n resources :pools\nend\n"),
    ];
    let fixture = application("namespace(:admin) { draw :admin }\nmount Blog::Engine => '/blog'", &files);
    let expected = ["GET /blog/feed feed blog/posts#feed", "ANY /blog", "GET /admin/user admin_user admin/users#show"];
    assert_eq!(table(&fixture), expected);
}

#[test]
fn routes_that_multiply_come_to_an_end() {
    let body = "concern(:a) { concerns :a, :a; get 'x', to: 'a#b' }\nconcerns :a";
    assert!(table(&application(body, &[])).len() < 3_000);
}

const BASE: (&str, &str) = (
    "app/controllers/application_controller.rb",
    "class ApplicationController < ActionController::Base\n before_action :log_in # <in>\n def log_in; end\nend",
);
const STORIES: (&str, &str) = (
    "app/controllers/stories_controller.rb",
    "class StoriesController < ApplicationController
      before_action :find, except: :index
      skip_before_action :log_in, only: [:index] # <in>
      def index; end # <index>
      def show # <show>
        render :edit if locked? # <edit>
      end
      def destroy
        render partial: 'row' # <row>
      end
      private
      def find; end
      def edit_lock; end
    end",
);

#[test]
fn a_route_runs_its_filters_and_its_action_or_view() {
    let other = ("app/controllers/api/stories_controller.rb", "class API::StoriesController\n def show; end\nend");
    let body = "resources :stories, only: [:index, :show, :edit]\nnamespace(:api) { get 's' => 'stories#show' }";
    let fixture = application(body, &[BASE, STORIES, other, ("app/views/stories/edit.html.erb", "<p>")]);
    let expected = [
        "GET /stories -> StoriesController.index",
        "GET /stories/{id}/edit -> ApplicationController.log_in, StoriesController.find, stories/edit.html.erb",
        "GET /stories/{id} -> ApplicationController.log_in, StoriesController.find, StoriesController.show",
        "GET /api/s -> API.StoriesController.show",
    ];
    assert_eq!(fixture.routes(), expected);
}

#[test]
fn helpers_and_records_use_the_route_of_their_method() {
    let view = r#"<%= link_to "Read", story_path(1) %> <show>
        <%= link_to "Drop", story_url(1), data: { turbo_method: :delete } %> <drop>
        <%= button_to "Drop", @story, method: :delete %> <drop?>
        <a href="<%= story_path(1) %>">Read</a> <show>
        <form method="post" action="<%= login_path %>"> <post>
        <%= form_with url: login_path do %><% end %> <post>
        <%= tag.p data: { url: story_path(1) } %> <show> <drop?>
        <%= story.story_path %><% login_path = 1 %><%= login_path %>"#;
    let spec = "describe 'x' do\n it('y') { delete story_path(1) } # <drop>\n it('z') { post login_url } # <post>\nend";
    let own = "class Disk\n def story_path; end\n def read = story_path\nend";
    let body = "resources :stories, only: [:show, :destroy]\nget 'login' => 'in#new'\npost 'login' => 'in#create'";
    let fixture =
        application(body, &[("app/views/a/b.html.erb", view), ("spec/a_spec.rb", spec), ("lib/disk.rb", own)]);
    fixture.check_wires("GET /stories/{id}", "show");
    fixture.check_wires("DELETE /stories/{id}", "drop");
    fixture.check_wires("POST /login", "post");
    fixture.check_wires("GET /login", "none");
}

#[test]
fn actions_mailers_and_views_use_what_they_render() {
    let index = "<%= render 'row' %> <row>\n<%= render partial: 'stories/row' %> <row>\n<%= render 'show' %>
        <%= render @stories %> <story?>\n<%= render \"stories/r#{kind}\" %> <row?>";
    let mailer = "class NewsMailer < ApplicationMailer\n def weekly; end # <weekly>\nend";
    let views = ["show", "edit", "destroy", "edit_lock", "_row", "_story"];
    let mut files = Vec::from_iter(views.map(|view| (format!("app/views/stories/{view}.html.erb"), "<p>")));
    let others = [
        BASE,
        STORIES,
        ("app/views/stories/index.html.erb", index),
        ("app/views/stories/show.json.jbuilder", "json.partial! 'stories/story' # <story>\n"),
        ("app/mailers/news_mailer.rb", mailer),
        ("app/views/news_mailer/weekly.text.erb", "Hello"),
    ];
    files.extend(others.map(|(path, text)| (path.to_owned(), text)));
    let fixture = Fixture::new(&files);
    for view in ["index", "show", "edit", "destroy", "edit_lock", "_row", "_story"] {
        fixture.check_wires(&format!("stories/{view}.html.erb"), view.trim_start_matches('_'));
    }
    fixture.check_wires("stories/show.json.jbuilder", "show");
    fixture.check_wires("news_mailer/weekly.text.erb", "weekly");
    fixture.check_wires("log_in", "in");
}

#[test]
fn a_test_of_a_controller_uses_its_actions() {
    let spec = "describe StoriesController do\n it('a') { get :show } # <tested>\nend
        describe TagsController do\n it('a') { get :show }\nend\ndescribe(Story) { get :show }";
    let test = "class StoriesControllerTest < ActionController::TestCase\n test('a') { get 'show' } # <tested>\nend";
    Fixture::new(&[STORIES, ("spec/a_spec.rb", spec), ("test/a_test.rb", test)]).check_wires("show", "tested");
}

#[test]
fn jobs_mailers_and_tasks_are_entry_points() {
    let source = "class PingJob < ApplicationJob\n def perform; end\n def help; end\nend
        class Act\n def perform; end\nend
        class NewsMailer < ActionMailer::Base\n def weekly; end\n private\n def sign; end\nend
        task sweep: :environment do\n PingJob.perform_later # <ping>\n PingJob.new.perform_now # <ping>\nend";
    let fixture = Fixture::new(&[("a.rake", source)]);
    let facts = fixture.facts(&RelPath::parse("a.rake").unwrap()).unwrap();
    let entries = facts.wiring.entries.iter().map(|it| format!("{} {}", it.rule, facts.qualified_name(it.symbol)));
    let expected = ["rails job PingJob.perform", "rails mailer NewsMailer.weekly", "rake task sweep"];
    assert_eq!(Vec::from_iter(entries), expected);
    fixture.check_wires("PingJob.perform", "ping");
}

#[test]
fn the_uses_of_scopes_and_associations_name_their_rule() {
    let source = "class Story < ActiveRecord::Base\n has_many :votes\n scope :top, -> { all }\n def self.old; end\nend
        Story.top.first.votes # <used>\nStory.old\nother.top";
    let fixture = Fixture::new(&[("a.rb", source)]);
    [("top", "used"), ("votes", "used"), ("old", "none")].iter().for_each(|(name, tag)| fixture.check_wires(name, tag));
}

#[test]
fn a_form_for_a_record_creates_or_updates() {
    let controller = "class Story; end\nclass StoriesController\n def new\n @story = Story.new\n end\nend";
    let files = [
        ("app/controllers/stories_controller.rb", controller),
        ("app/views/stories/new.html.erb", "<%= form_with model: @story %> <create>"),
        ("app/views/stories/edit.html.erb", "<%= form_with model: @story %> <update>"),
        ("app/views/stories/show.html.erb", "<%= form_with model: @story %> <create?> <update?>"),
    ];
    let fixture = application("resources :stories, only: [:create, :update]", &files);
    fixture.check_wires("POST /stories", "create");
    fixture.check_wires("PATCH /stories/{id}", "update");
}
